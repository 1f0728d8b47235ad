target_sources(kerf_physics PRIVATE
    aero_def.c
    air_forces.c
    airfoil.c
    airframes.c
    controls.c
    drivetrain.c
    footing.c
    layout.c
    riders.c
    silhouette.c
    ties.c
    tire.c
    vehicle_def.c
    vehicles.c
    wheel_forces.c)
