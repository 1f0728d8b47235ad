-- Keeps a room that kills its nodes from killing them all. Rooms that die together can't be told apart, so those that
-- have done so twice are suspects, and come back on trial: one at a time on each node.

local SUSPECT_DEATHS, MAX_DEATHS = 2, 5
local PROBATION_MS = 30000 -- that a room must run on a node for its earlier deaths to be forgiven
local TRIAL_MS = math.min(ask.lease, 2000)

local function deaths_of(room) return tonumber(room.deaths) or 0 end

local function is_suspect(room) return deaths_of(room) >= SUSPECT_DEATHS end

local function is_quarantined(name) return call('SISMEMBER', 'quarantine', name) == 1 end

-- One that can't be opened must still be closed.
local function is_to_be_discarded(name, room)
    return room.closing and (is_quarantined(name) or next(room.refused) ~= nil)
end

local function is_busy_with_trial(node) return (tonumber(node.trial_ends) or 0) > now end

-- Both when it is offered and when it opens.
local function note_arrival(room, node)
    room.arrived = now
    if is_suspect(room) then node.trial_ends = now + TRIAL_MS end
end

-- However long it takes to open.
local function prolong_trial(room, node)
    if is_suspect(room) and room.state == 'offered' then node.trial_ends = now + 2 * TRIAL_MS end
end

local function acquit(name, room)
    room.deaths = nil
    call('SREM', 'quarantine', name)
end

-- Its node has died. `stuck` is whether that last told of it as hanging in a turn. Returns whether it is to blame.
local function count_death(room, node, stuck)
    local stay = node.expires - node.lease - (tonumber(room.arrived) or 0)
    if stay < 0 then return false end -- the node never heard of it
    if room.state == 'offered' then stay = 0 end
    room.deaths = (stuck or stay < PROBATION_MS) and deaths_of(room) + 1 or 1
    return room.deaths >= (stuck and SUSPECT_DEATHS or stay < TRIAL_MS and SUSPECT_DEATHS + 1 or MAX_DEATHS)
end

-- Back ends need `default`, so that starts anew.
local function quarantine(name, room)
    news[#news + 1] = {event = 'room_quarantined', room = name, deaths = room.deaths}
    if name ~= 'default' then return call('SADD', 'quarantine', name) end
    drop_crate(room)
    room.source, room.cause, room.deaths = 'scene', 'start', nil
end
