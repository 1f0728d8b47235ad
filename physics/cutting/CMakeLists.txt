target_sources(kerf_physics PRIVATE
    blade.c
    shape_cut.c
    solid_cut.c
    touch.c)
