-- ARGV: expected stamp, new stamp, owner, head, lifetime (ms), writer, the time (s), the end of the receipt (s),
-- whether all cells go, how many are deleted, their names, and then the name and the bytes of each that is written.
-- '' is none. All is in one hash: a script of two keys is refused while their slot moves to another node.
-- Some proxies refuse a key that is not written as KEYS[n], and some servers refuse TIME.
local stored = redis.call('HMGET', KEYS[1], 'stamp', 'receipts')
local receipts = {}
for receipt, writer, stamp, ends in string.gmatch(stored[2] or '', '((%S+):(%S+):(%d+))') do
  if stamp == ARGV[2] then return 1 end
  if writer ~= ARGV[6] and tonumber(ends) >= tonumber(ARGV[7]) then table.insert(receipts, receipt) end
end
if (stored[1] or '') ~= ARGV[1] then return 0 end
if ARGV[4] == '' or ARGV[9] == '1' then redis.call('DEL', KEYS[1]) end
if ARGV[4] == '' then return 1 end
-- Deleting comes first, so that a user who may not do it has changed nothing.
local written = 11 + tonumber(ARGV[10])
for at = 11, written - 1 do redis.call('HDEL', KEYS[1], ARGV[at]) end
for at = written, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 1]) end
table.insert(receipts, ARGV[6] .. ':' .. ARGV[2] .. ':' .. ARGV[8])
redis.call('HSET', KEYS[1], 'stamp', ARGV[2], 'owner', ARGV[3], 'state', ARGV[4], 'receipts', table.concat(receipts, ' '))
if ARGV[5] == '' then redis.call('PERSIST', KEYS[1]) else redis.call('PEXPIRE', KEYS[1], ARGV[5]) end
return 1
