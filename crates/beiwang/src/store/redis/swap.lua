-- KEYS: the record, and this write's receipt.
-- ARGV: expected stamp, new stamp, owner, state, lifetime, receipt's lifetime (ms). '' is none.
if redis.call('EXISTS', KEYS[2]) == 1 then return 1 end
if (redis.call('HGET', KEYS[1], 'stamp') or '') ~= ARGV[1] then return 0 end
if ARGV[4] == '' then
  redis.call('DEL', KEYS[1])
else
  redis.call('HSET', KEYS[1], 'stamp', ARGV[2], 'owner', ARGV[3], 'state', ARGV[4])
  if ARGV[5] == '' then redis.call('PERSIST', KEYS[1]) else redis.call('PEXPIRE', KEYS[1], ARGV[5]) end
end
redis.call('SET', KEYS[2], '', 'PX', ARGV[6])
return 1
