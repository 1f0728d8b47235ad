-- Which node gets a room. A load is the microseconds of each second that ticks take.

local LEAST_LOAD, GREATEST_GUESS = 2000, 50000 -- heartbeat.c has the first too
local KEPT_MS = 600000 -- that a room waits for a node with its folder, while there are others
local REFUSAL_LEASES = 4
local PLACED_AT_A_TIME = 128
local RETRY_MS = math.min(ask.lease / 4, 1000)

-- A room that has never run counts as an average one.
local function guess_load()
    local load, count = 0, 0
    for _, node in pairs(nodes) do load, count = load + node.load, count + node.count end
    return math.floor(math.min(math.max(load / math.max(count, 1), LEAST_LOAD), GREATEST_GUESS))
end

local function can_take(id, node, room)
    if not is_alive(node) or node.draining then return false end
    if room.source == 'file' and node.folder ~= room.folder then return false end
    return room.discard or (node.count < node.capacity and (not room.only or room.only == id) and
        (tonumber(room.refused[id]) or 0) <= now and not (is_suspect(room) and is_busy_with_trial(node)))
end

-- Lower is better. A node that has missed a heartbeat may be dead. An older version may not read a checkpoint, and only
-- the same one can repeat the ticks that a crash has left after the last.
local function rank(node, room)
    local version = tonumber(room.simulation) or node.simulation
    local late = node.expires - now < node.lease / 2
    local unlike = node.simulation < version and 2 or (node.simulation > version and room.cause == 'crash') and 1 or 0
    return (late and 3 or 0) + unlike
end

local function choose(room)
    local best, best_rank, best_share
    for id, node in pairs(nodes) do
        if can_take(id, node, room) then
            local its_rank, share = rank(node, room), (node.load + room.load) / math.max(node.workers, 1)
            if not best or its_rank < best_rank or
                (its_rank == best_rank and (share < best_share or (share == best_share and id == ask.node))) then
                best, best_rank, best_share = id, its_rank, share
            end
        end
    end
    return best
end

local function postpone(name, room, time)
    assign(name, room, '', 'waiting')
    call('ZADD', 'waiting', time, name)
end

-- The room counts towards its node's load at once, so that a burst of them spreads.
local function place(name, room)
    if room.load < LEAST_LOAD then room.load = guess_load() end
    room.discard = is_to_be_discarded(name, room) or nil
    local id = (room.discard or not is_quarantined(name)) and choose(room)
    if not id then return false end
    note_arrival(room, nodes[id])
    assign(name, room, id, 'offered')
    nodes[id].load, nodes[id].count = nodes[id].load + room.load, nodes[id].count + 1
    save_node(id)
    if id ~= ask.node or ask.type ~= 'heartbeat' then ring(id) end
    return true
end

local function lose(name, room)
    news[#news + 1] = {event = 'room_lost', room = name}
    forget(name, room)
end

-- Whether it is worth waiting for a node.
local function is_in_reach(room)
    if room.source == 'crate' then
        if call('EXISTS', 'crate:' .. tostring(room.crate)) == 1 then return true end
        if room.folder == '' then return false end
        room.source, room.crate = 'file', nil
    end
    local empty = true
    for _, node in pairs(nodes) do
        if is_alive(node) and (room.source ~= 'file' or node.folder == room.folder) then return true end
        empty = empty and not is_alive(node)
    end
    return empty
end

local function place_or_postpone(name, room)
    if place(name, room) then return end
    if room.cause == 'new' then
        forget(name, room, refusal('unavailable', '', 'no node could take the room; try again'))
    elseif is_in_reach(room) or
        (room.source == 'file' and name ~= 'default' and not room.closing and now < room.since + KEPT_MS) then
        postpone(name, room, now + RETRY_MS)
    else
        lose(name, room)
    end
end

local function place_waiting()
    local due = call('ZRANGEBYSCORE', 'waiting', '-inf', now, 'LIMIT', 0, PLACED_AT_A_TIME)
    for _, name in ipairs(due) do
        local room = load_room(name)
        if not room or room.state ~= 'waiting' then
            call('ZREM', 'waiting', name)
        elseif name ~= 'default' and now < state('gathered') then
            call('ZADD', 'waiting', state('gathered'), name)
        else
            place_or_postpone(name, room)
        end
    end
    if #due == PLACED_AT_A_TIME then ring(ask.node) end
end

-- Its rooms wait for other nodes. The fence keeps those out if it is alive after all.
local function bury(id, cause)
    local node, facts = nodes[id], {}
    local report = decode(call('GET', 'report:' .. id), {rooms = 'table'})
    for _, told in ipairs(report and report.rooms or {}) do
        if type(told) == 'table' and type(told.room) == 'string' then facts[told.room] = told end
    end
    for _, name in ipairs(call('SMEMBERS', 'held:' .. id)) do
        local room = load_room(name)
        if room and room.node == id and room.state == 'running' and room.folder == '' then
            lose(name, room)
        elseif room and room.node == id then
            local told = facts[name] or {}
            local to_blame = node and cause == 'crash' and count_death(room, node, told.stuck)
            if room.state == 'running' then
                room.source, room.cause, room.since, room.load = 'file', cause, now, tonumber(told.load) or room.load
                room.address, room.simulation, room.early = node and node.address, node and node.simulation, nil
            end
            if to_blame then quarantine(name, room) end
            postpone(name, room, now)
        end
    end
    for _, key in ipairs({'held:', 'due:', 'report:', 'answers:', 'bell:'}) do call('DEL', key .. id) end
    call('HDEL', 'nodes', id)
    nodes[id] = nil
end
