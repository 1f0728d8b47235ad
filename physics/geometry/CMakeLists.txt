target_sources(kerf_physics PRIVATE
    bvh.c
    cell.c
    edges.c
    facets.c
    hull.c
    mesh.c
    quickhull.c
    shape.c
    shape_make.c
    shape_query.c
    shape_store.c
    solid.c
    weld.c)
