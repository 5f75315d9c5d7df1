-- ARGV: expected stamp, new stamp. Sent again after its reply was lost, it finds the new stamp, and says so.
local stamp = redis.call('HMGET', KEYS[1], 'stamp')[1]
if stamp ~= ARGV[1] and stamp ~= ARGV[2] then return 0 end
redis.call('HSET', KEYS[1], 'stamp', ARGV[2])
return 1
