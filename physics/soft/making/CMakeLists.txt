target_sources(kerf_physics PRIVATE
    cloth.c
    fitting.c
    frame.c
    lattice.c
    notches.c
    rope.c
    soft_shape.c
    solid.c
    survey.c
    tetrahedra.c
    whittle.c)
