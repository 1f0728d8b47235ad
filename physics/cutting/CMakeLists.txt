target_sources(kerf_physics PRIVATE
    shape_cut.c
    solid_cut.c
    touch.c)
