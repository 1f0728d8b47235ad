kerf_test(wire kerf_wire)
