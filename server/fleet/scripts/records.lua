-- The directory's records. The files of this folder are joined into one script, which Redis runs atomically: this one,
-- then quarantine.lua, placement.lua, heartbeat.lua and requests.lua. Times are milliseconds by the directory's clock.
--
--   state        hash: when the directory was `born` and the fleet `founded`, when it last `heard` a node, and the ends
--                of three waits
--   nodes        hash: id to node
--   rooms        hash: name to room. One is `running` on its node, `offered` to it, or `waiting` with none
--   held:ID      set of a node's rooms
--   due:ID       set of those that it has yet to open or to close, and some that it has
--   waiting      sorted set of the rooms with no node, by when to try again
--   quarantine   set of those among them that no node is to open
--   report:ID    a node's last heartbeat that told of all its rooms
--   answers:ID   list of what has come of a node's requests
--   bell:ID      list, which its node waits on
--   crate:ID     a packed room

local prefix, ask = KEYS[1], cjson.decode(ARGV[1])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function call(command, key, ...) return redis.call(command, prefix .. key, ...) end

local function state(field) return tonumber(call('HGET', 'state', field)) or 0 end

local function set_state(field, value) call('HSET', 'state', field, value) end

-- What is not of this shape counts as missing, and is written anew by the node that knows better.
local function decode(text, shape)
    local sound, record = pcall(cjson.decode, text or '')
    if not sound or type(record) ~= 'table' then return nil end
    for field, kind in pairs(shape) do
        if type(record[field]) ~= kind then return nil end
    end
    return record
end

local NODE = {address = 'table', expires = 'number', lease = 'number', beat = 'number', secret = 'string',
              folder = 'string', simulation = 'number', workers = 'number', capacity = 'number', count = 'number',
              load = 'number'}
local ROOM = {state = 'string', node = 'string', epoch = 'number', source = 'string', folder = 'string',
              load = 'number', since = 'number', askers = 'table', refused = 'table'}

local nodes, unsound, news = {}, {}, {}

local function load_nodes()
    local all = call('HGETALL', 'nodes')
    for i = 1, #all, 2 do
        local node = decode(all[i + 1], NODE)
        nodes[all[i]] = node
        if not node then unsound[#unsound + 1] = all[i] end
    end
end

local function save_node(id) call('HSET', 'nodes', id, cjson.encode(nodes[id])) end

local function is_alive(node) return node and node.expires > now end

local function ring(id)
    call('RPUSH', 'bell:' .. id, 1)
    call('LTRIM', 'bell:' .. id, 0, 0)
    call('PEXPIRE', 'bell:' .. id, 60000)
end

local function new_room(source)
    return {state = 'waiting', node = '', epoch = 0, source = source, folder = '', load = 0, since = now, askers = {},
            refused = {}}
end

local function load_room(name) return decode(call('HGET', 'rooms', name), ROOM) end

local function save_room(name, room) call('HSET', 'rooms', name, cjson.encode(room)) end

-- Every change of owner passes through here. An epoch is never below the time, so it rises even across a wipe.
local function assign(name, room, id, new_state)
    if room.node ~= '' then call('SREM', 'held:' .. room.node, name) end
    call('ZREM', 'waiting', name)
    room.node, room.state = id, new_state
    if id ~= '' then
        room.epoch = math.max(room.epoch + 1, now)
        call('SADD', 'held:' .. id, name)
        call('SADD', 'due:' .. id, name)
    end
    save_room(name, room)
end

-- Answers those who wait for a room to be made, or else those who wait for it to be closed.
local function answer(room, closers, fields)
    local others = {}
    for _, asker in ipairs(room.askers) do
        if type(asker) == 'table' and type(asker.node) == 'string' then
            if (asker.closes == true) == closers then
                fields.ticket = asker.ticket
                call('RPUSH', 'answers:' .. asker.node, cjson.encode(fields))
                call('PEXPIRE', 'answers:' .. asker.node, 60000)
                ring(asker.node)
            else
                others[#others + 1] = asker
            end
        end
    end
    room.askers = others
end

local function drop_crate(room)
    if type(room.crate) == 'string' then call('DEL', 'crate:' .. room.crate) end
    room.crate = nil
end

local function refusal(code, place, message) return {code = code, place = place, message = message} end

local function forget(name, room, failure, outcome)
    answer(room, false, failure or refusal('unavailable', '', 'the room was lost before it opened; try again'))
    answer(room, true, outcome or {})
    drop_crate(room)
    if room.node ~= '' then call('SREM', 'held:' .. room.node, name) end
    call('ZREM', 'waiting', name)
    call('SREM', 'quarantine', name)
    call('HDEL', 'rooms', name)
end
