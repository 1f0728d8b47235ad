kerf_find_library(websockets libwebsockets.h websockets)

target_sources(kerf_server PRIVATE asking.c connection.c listener.c tcp.c web.c websocket.c)
target_link_libraries(kerf_server PRIVATE ${websockets_LIBRARY})
target_include_directories(kerf_server SYSTEM PRIVATE ${websockets_INCLUDE_DIR})
