kerf_find_library(assimp assimp/cimport.h assimp)

kerf_test(export kerf_server Found::assimp)
kerf_test(looks kerf_server)
kerf_test(animation kerf_server)
