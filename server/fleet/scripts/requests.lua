-- What clients ask of the fleet. Each reply is a refusal or its own fields.

local MAX_ASKERS = 64

local function refuse_if_unsettled()
    if state('born') ~= 0 and now >= state('settled') then return nil end
    return refusal('unavailable', '', 'the directory has just started, and the nodes are telling it of their rooms')
end

local function refuse_as_missing()
    return refuse_if_unsettled() or refusal('not_found', 'room', 'no room is named "' .. ask.room .. '"')
end

local function load_node(id) return decode(call('HGET', 'nodes', id), NODE) end

local requests = {heartbeat = heartbeat}

-- A node that has lost its lease but still holds a room's lock may only be cut off from the directory.
function requests.find()
    local room = load_room(ask.room)
    if not room and ask.room ~= 'default' then return refuse_as_missing() end
    if room and room.locked and room.address then return {address = room.address} end
    local node = room and load_node(room.node)
    if is_alive(node) then return {node = room.node, address = node.address} end
    local why = is_quarantined(ask.room) and 'is in quarantine, since nodes have died of it' or
                'is between nodes; try again'
    return refusal('unavailable', 'room', '"' .. ask.room .. '" ' .. why)
end

-- An earlier life of the node may still have its lease.
local function find_node_at(address)
    local found
    for id, node in pairs(nodes) do
        local fits = is_alive(node) and node.address.host == address.host and node.address.port == address.port
        if fits and (not found or node.expires > nodes[found].expires) then found = id end
    end
    return found
end

local function refuse_as_homeless(only)
    for id, node in pairs(nodes) do
        if is_alive(node) and not node.draining and (not only or id == only) then
            return refusal('too_large', '', (only and 'that node' or 'every node') ..
                           ' is at its limit of rooms (--max-rooms)')
        end
    end
    return refusal('unavailable', '', only and 'that node is stopping' or 'no node takes rooms; try again')
end

-- The request that made the room has come again, after a drop. It is answered once the room runs.
local function repeat_creation(room)
    drop_crate({crate = ask.crate})
    if #room.askers >= MAX_ASKERS then return refusal('unavailable', 'room', 'is being opened already') end
    room.askers[#room.askers + 1] = {node = ask.node, ticket = ask.ticket}
    if room.state == 'running' and is_alive(nodes[room.node]) then
        local unrecorded = type(room.first_told) == 'table' and room.first_told.unrecorded
        answer(room, false, {address = nodes[room.node].address, unrecorded = unrecorded})
    end
    save_room(ask.room, room)
    return {}
end

function requests.create()
    load_nodes()
    local known = load_room(ask.room)
    if known and ask.maker and known.maker == ask.maker then return repeat_creation(known) end
    local room = new_room(ask.crate and 'crate' or 'scene')
    room.crate, room.cause, room.simulation, room.maker = ask.crate, 'new', ask.simulation, ask.maker
    room.only, room.early = ask.chosen and find_node_at(ask.chosen), now < state('born') + ask.lease or nil
    room.askers = {{node = ask.node, ticket = ask.ticket}}
    local refused = refuse_if_unsettled()
    if ask.room == 'default' or known then
        refused = refusal('conflict', 'room', 'a room is named "' .. ask.room .. '" already')
    elseif not refused and ask.chosen and not room.only then
        refused = refusal('not_found', 'node', 'no node of the fleet advertises that address')
    end
    refused = refused or (not place(ask.room, room) and refuse_as_homeless(room.only))
    if refused then drop_crate(room) end
    return refused or {}
end

function requests.close()
    local room = load_room(ask.room)
    if not room then return refuse_as_missing() end
    room.closing = true
    room.askers[#room.askers + 1] = {node = ask.node, ticket = ask.ticket, closes = true}
    if #room.askers > MAX_ASKERS then return refusal('unavailable', 'room', 'is being closed already') end
    save_room(ask.room, room)
    if room.node ~= '' then
        call('SADD', 'due:' .. room.node, ask.room)
        ring(room.node)
    elseif is_to_be_discarded(ask.room, room) then
        call('ZADD', 'waiting', now, ask.room)
        ring(ask.node)
    end
    return {}
end

function requests.list()
    local refused = refuse_if_unsettled()
    if refused then return refused end
    load_nodes()
    local facts, listed = {}, {}
    for id in pairs(nodes) do
        local report = decode(call('GET', 'report:' .. id), {rooms = 'table'})
        for _, told in ipairs(report and report.rooms or {}) do
            if type(told) == 'table' and type(told.room) == 'string' then facts[id .. told.room] = told end
        end
    end
    local all = call('HGETALL', 'rooms')
    for i = 1, #all, 2 do
        local room = decode(all[i + 1], ROOM)
        if room and room.cause ~= 'new' then
            local told = facts[room.node .. all[i]]
            if not told or told.state ~= 'running' or told.epoch ~= room.epoch then told = room.first_told end
            if room.state ~= 'running' or type(told) ~= 'table' then told = {room = all[i]} end
            told.address = is_alive(nodes[room.node]) and nodes[room.node].address or nil
            listed[#listed + 1] = told
        end
    end
    return {rooms = listed}
end

return cjson.encode(requests[ask.type]())
