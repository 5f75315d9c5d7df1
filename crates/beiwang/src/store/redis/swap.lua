-- ARGV: expected stamp, new stamp, owner, state, lifetime (ms), writer, receipt's lifetime (s). '' is none.
-- The receipts are in the record: a script of two keys is refused while their slot moves to another node.
local record = KEYS[1]
local stored = redis.call('HMGET', record, 'stamp', 'receipts')
local now, receipts = tonumber(redis.call('TIME')[1]), {}
for receipt, writer, stamp, ends in string.gmatch(stored[2] or '', '((%S+):(%S+):(%d+))') do
  if stamp == ARGV[2] then return 1 end
  if writer ~= ARGV[6] and tonumber(ends) >= now then table.insert(receipts, receipt) end
end
if (stored[1] or '') ~= ARGV[1] then return 0 end
if ARGV[4] == '' then
  redis.call('DEL', record)
  return 1
end
table.insert(receipts, string.format('%s:%s:%d', ARGV[6], ARGV[2], now + ARGV[7]))
redis.call('HSET', record, 'stamp', ARGV[2], 'owner', ARGV[3], 'state', ARGV[4], 'receipts', table.concat(receipts, ' '))
if ARGV[5] == '' then redis.call('PERSIST', record) else redis.call('PEXPIRE', record, ARGV[5]) end
return 1
