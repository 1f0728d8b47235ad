-- A node tells of its rooms, and hears what it should do. Whatever is lost on the way is said again in the next. A
-- heartbeat that is not `whole` leaves out the rooms that simply run, so that its cost doesn't grow with them.

local MAX_NODES, GATHERING_MS = 256, 2000
local ANSWER_MS = 400 -- in which a node answers its bell; fleet.c has its first heartbeat follow that

local function verdict(told, word, room)
    local node = room and nodes[room.node]
    return {room = told.room, state = told.state, verdict = word, epoch = room and room.epoch,
            address = node and room.node ~= ask.node and node.address or nil}
end

local function confirm(told, room)
    room.state, room.folder, room.first_told = 'running', ask.folder, told
    room.cause, room.only, room.locked, room.address, room.refused = nil, nil, nil, nil, {}
    note_arrival(room, nodes[ask.node])
    drop_crate(room)
    answer(room, false, {address = ask.address, unrecorded = told.unrecorded})
    save_room(told.room, room)
    call('SADD', 'held:' .. ask.node, told.room)
    return verdict(told, 'yours', room)
end

local function is_mine(room) return room and room.node == ask.node end

-- An offer of the same name may be of a later room.
local function is_held(told, room) return is_mine(room) and (room.state == 'running' or room.epoch == told.epoch) end

local hear = {}

-- A room that runs is never given up for one that doesn't yet. Two can run only with no fence between them: the later
-- then stays, unless it has taken the name from a directory that had just been wiped.
function hear.running(told, room)
    if is_mine(room) and room.state == 'running' and room.folder == ask.folder then
        call('SADD', 'held:' .. ask.node, told.room)
        return room.epoch ~= told.epoch and verdict(told, 'yours', room)
    end
    if room and not is_mine(room) and room.state == 'running' and room.epoch > told.epoch and not room.early then
        return verdict(told, 'lost', room)
    end
    room = room or new_room('file')
    answer(room, false, refusal('conflict', 'room', 'a room is named "' .. told.room .. '" already'))
    room.early = nil
    acquit(told.room, room)
    assign(told.room, room, ask.node, 'running')
    return confirm(told, room)
end

-- No client is let into a room until this has confirmed it.
function hear.ready(told, room)
    if is_held(told, room) then return confirm(told, room) end
    if room then return verdict(told, 'lost', room) end
    return hear.running(told, nil)
end

function hear.opening() end

function hear.given(told, room)
    if room and not is_mine(room) and room.epoch > told.epoch and room.state == 'running' then
        return verdict(told, 'done', room)
    end
    if room and room.giver == ask.node .. told.epoch then return verdict(told, 'done', room) end
    if told.crate and call('EXISTS', 'crate:' .. told.crate) == 0 then return verdict(told, 'again') end
    room = room or new_room('file')
    room.source, room.crate, room.folder = told.crate and 'crate' or 'file', told.crate, ask.folder
    room.cause, room.giver, room.since, room.early, room.locked = 'drain', ask.node .. told.epoch, now, nil, nil
    room.load, room.simulation, room.address = told.load, ask.simulation, nil
    acquit(told.room, room)
    place_or_postpone(told.room, room)
    return verdict(told, 'done', room)
end

function hear.ended(told, room)
    if is_held(told, room) or (told.ran and room and room.state ~= 'running' and room.cause == 'crash') then
        forget(told.room, room, nil, {tick = told.tick, unrecorded = told.unrecorded})
    end
    return verdict(told, 'done')
end

function hear.failed(told, room)
    if not is_held(told, room) or room.state ~= 'offered' then return verdict(told, 'done') end
    if room.cause == 'new' then
        forget(told.room, room, refusal(told.code, told.place, told.message))
    elseif told.code == 'conflict' then
        room.locked = true
        postpone(told.room, room, now + RETRY_MS)
    elseif room.discard then
        postpone(told.room, room, now + REFUSAL_LEASES * ask.lease)
    else
        room.refused[ask.node], room.locked = now + REFUSAL_LEASES * ask.lease, nil
        place_or_postpone(told.room, room)
    end
    return verdict(told, 'done')
end

local function check_entry()
    local count = 0
    for id, node in pairs(nodes) do
        if is_alive(node) and id ~= ask.node then
            if node.secret ~= ask.secret then return {refused = 'secret', address = node.address} end
            count = count + 1
        end
    end
    if count >= MAX_NODES and not nodes[ask.node] then return {refused = 'full'} end
    if count == 0 and not is_alive(nodes[ask.node]) then
        set_state('gathered', now + math.min(ask.lease, GATHERING_MS))
    end
end

-- An empty directory may be a wiped one, and then the nodes need a lease to write their rooms back. A node with a
-- folder can see that it is the first. After a silence it was the directory that was away, and no node is dead yet.
local function note_time()
    if state('born') == 0 then
        set_state('born', now)
        if not ask.first then set_state('settled', now + ask.lease) end
    elseif now - state('heard') > ask.lease / 2 then
        set_state('spared', now + ask.lease)
    end
    if ask.born ~= 0 and ask.born ~= state('born') then set_state('settled', state('born') + ask.lease) end
    if state('founded') == 0 then set_state('founded', state('born')) end
    if ask.founded ~= 0 and ask.founded < state('founded') then set_state('founded', ask.founded) end
    set_state('heard', now)
end

local function enter()
    local before = nodes[ask.node]
    local node = {expires = now + ask.lease, load = ask.load, count = ask.count,
                  joined = before and tonumber(before.joined) or now, trial_ends = before and before.trial_ends}
    for _, field in ipairs({'address', 'lease', 'beat', 'secret', 'folder', 'simulation', 'workers', 'capacity',
                            'draining'}) do
        node[field] = ask[field]
    end
    if not before or before.draining ~= node.draining then
        for id in pairs(nodes) do
            if id ~= ask.node then ring(id) end
        end
    end
    nodes[ask.node] = node
    if ask.whole then call('SET', 'report:' .. ask.node, ARGV[1]) end
    return node, not before
end

-- A room that ran there and that it no longer tells of is gone.
local function review_held(told_of)
    for _, name in ipairs(call('SMEMBERS', 'held:' .. ask.node)) do
        if not told_of[name] then
            local room = load_room(name)
            if not is_mine(room) then
                call('SREM', 'held:' .. ask.node, name)
            elseif room.state == 'running' then
                forget(name, room)
            end
        end
    end
end

local function visit_due(visit)
    for _, name in ipairs(call('SMEMBERS', 'due:' .. ask.node)) do
        local room = load_room(name)
        if is_mine(room) and (room.state == 'offered' or room.closing) then
            visit(name, room)
        else
            call('SREM', 'due:' .. ask.node, name)
        end
    end
end

-- Those that it doesn't tell of are still on their way to it.
local function review_offers(node, told_of)
    visit_due(function(name, room)
        prolong_trial(room, node)
        if told_of[name] or room.state ~= 'offered' then return end
        if ask.draining then
            place_or_postpone(name, room)
        else
            node.load, node.count = node.load + room.load, node.count + 1
        end
    end)
end

-- A node that joins rings all the others. One at its very address that stays silent is its earlier life.
local function is_earlier_life(node)
    local heir = nodes[ask.node]
    return node.address.host == heir.address.host and node.address.port == heir.address.port and
           node.address.url == heir.address.url and node.expires - node.lease < heir.joined and
           now >= heir.joined + ANSWER_MS
end

local function bury_the_dead()
    for _, id in ipairs(unsound) do
        if id ~= ask.node then bury(id, 'crash') end
    end
    local spared = now < state('spared')
    for id, node in pairs(nodes) do
        if not (spared or is_alive(node)) or is_earlier_life(node) then
            news[#news + 1] = {event = 'node_lost', address = node.address}
            bury(id, 'crash')
        end
    end
end

local function adopt(name)
    if load_room(name) then return end
    local room = new_room('file')
    room.folder, room.cause = ask.folder, 'crash'
    postpone(name, room, now)
end

local function open_default()
    if ask.draining or now < state('settled') or load_room('default') then return end
    local room = new_room('scene')
    room.cause, room.early = 'start', now < state('born') + ask.lease or nil
    place_or_postpone('default', room)
end

local function list_due(told_of)
    local offers, closings = {}, {}
    visit_due(function(name, room)
        if room.state == 'running' then
            closings[#closings + 1] = name
        elseif not told_of[name] then
            offers[#offers + 1] = {room = name, epoch = room.epoch, source = room.source, crate = room.crate,
                                   cause = room.cause, load = room.load, locked = room.locked, discard = room.discard}
        end
    end)
    return offers, closings
end

local function list_nodes()
    local listed = {}
    for id, node in pairs(nodes) do
        if id ~= ask.node and is_alive(node) then
            listed[#listed + 1] = {node = id, address = node.address, folder = node.folder, beat = node.beat,
                                   draining = node.draining, full = node.count >= node.capacity}
        end
    end
    return listed
end

local function take_answers()
    local answers = {}
    for _, text in ipairs(call('LRANGE', 'answers:' .. ask.node, 0, -1)) do
        answers[#answers + 1] = decode(text, {ticket = 'number'})
    end
    call('DEL', 'answers:' .. ask.node)
    return answers
end

local function heartbeat()
    load_nodes()
    -- One that a hung connection delivers late must not undo a newer one.
    if nodes[ask.node] and nodes[ask.node].beat >= ask.beat then return {refused = 'late'} end
    local refused = check_entry()
    if refused then return refused end
    note_time()
    local node, unknown = enter()
    local told_of, verdicts = {}, {}
    for _, told in ipairs(ask.rooms) do told_of[told.room] = true end
    if ask.whole then review_held(told_of) end
    review_offers(node, told_of)
    for _, told in ipairs(ask.rooms) do
        verdicts[#verdicts + 1] = hear[told.state](told, load_room(told.room)) or nil
    end
    save_node(ask.node)
    if ask.gone then bury(ask.node, 'stop') else bury_the_dead() end
    for _, name in ipairs(ask.found) do adopt(name) end
    if not ask.gone or next(nodes) then place_waiting() end
    open_default()
    local offers, closings = list_due(told_of)
    return {born = state('born'), founded = state('founded'), wants_whole = unknown and not ask.whole,
            verdicts = verdicts, offers = offers, closings = closings, nodes = list_nodes(), answers = take_answers(),
            news = news, waiting = call('ZCARD', 'waiting'), quarantined = call('SCARD', 'quarantine'),
            has_default = (load_room('default') or {}).state == 'running'}
end
