target_sources(kerf_server PRIVATE
    attendance.c
    counters.c
    ledger.c
    letter.c
    limits.c
    lobby.c
    mailbox.c
    opening.c
    pacer.c
    reception.c
    room.c
    seat.c
    session.c
    upkeep.c)
