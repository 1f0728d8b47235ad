target_sources(kerf_physics PRIVATE
    characters.c
    checks.c
    controller.c
    footing.c
    slide.c
    space.c
    stepping.c)
