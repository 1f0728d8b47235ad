target_sources(kerf_protocol PRIVATE
    clouds.c develop.c encoder.c entries.c library.c marks.c picture.c reader.c sample.c sampler.c showing.c source.c subject.c take.c writer.c)
