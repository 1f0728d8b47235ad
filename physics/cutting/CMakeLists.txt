target_sources(kerf_physics PRIVATE
    blade.c
    carve.c
    csg.c
    lumps.c
    section.c
    shape_cut.c
    slot.c
    solid_cut.c
    touch.c
    wounds.c)
