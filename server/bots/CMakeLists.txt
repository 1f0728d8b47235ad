add_library(kerf_bots STATIC bot.c swarm.c tally.c)
target_link_libraries(kerf_bots PUBLIC kerf_server kerf_packed)
