/* Vectors from real worlds, with their events: pieces of cuts and carves, and soft bodies. */
#include "conformance/studio.h"

#include "broadcast/roll_call.h"
#include "messages/event.h"
#include "support/staging.h"

#define CUT(tick, point, normal) "{'tick':" #tick ",'type':'cut','point':" point ",'normal':" normal "}"

/* An octahedron with a seam in its UVs. */
#define GEM                                                                                                            \
    "'shape':{'type':'mesh','vertices':[[0.7,0,0],[0,0,0.5],[-0.7,0,0],[0,0,-0.5],[0.7,0,0],[0,0.9,0],[0,-0.9,0]],"    \
    "'uvs':[[0,0.5],[0.25,0.5],[0.5,0.5],[0.75,0.5],[1,0.5],[0.5,3],[0.5,-2]],"                                        \
    "'triangles':[[1,0,5],[2,1,5],[3,2,5],[4,3,5],[0,1,6],[1,2,6],[2,3,6],[3,4,6]]}"

/* A box without its top, which gets a patch. */
#define TRAY                                                                                                           \
    "'shape':{'type':'mesh','vertices':[[0,0,0],[1,0,0],[1,0,1],[0,0,1],[0,1,0],[1,1,0],[1,1,1],[0,1,1]],"             \
    "'triangles':[[0,1,2],[0,2,3],[0,4,5],[0,5,1],[1,5,6],[1,6,2],[2,6,7],[2,7,3],[3,7,4],[3,4,0]]}"

static const struct {
    const char *name, *scene;
    uint64_t ticks, interval;
} cases[] = {
    {"shapes",
     "{'bodies':[{" GEM "},{'position':[4,0,0]," TRAY "},"
     "{'motion':'static','position':[0,-50,0],'shape':{'type':'box','size':[90000,2,70000]}},"
     "{'position':[8,0,0],'shape':{'type':'box','size':[0.004,0.01,0.02]}},"
     "{'position':[12,0,0],'shape':{'type':'compound','parts':[{'name':'hilt'," CUBE "},"
     "{'name':'blade','position':[0.5,0,0],'material':{'color':'#abc'}," WEDGE "}]}},"
     "{'motion':'static','position':[20,0,0],'shape':{'type':'heightfield','size':[4,4],"
     "'heights':[[0,0.1,0.3,0.1,0],[0.2,0.5,0.1,0,0],[0,0.3,0.9,0.2,0],[0.1,0,0.2,0.4,0],[0,0,0,0.1,0]]}}]}",
     0, 1},
    {"pieces",
     "{'gravity':[0,0,0],'materials':{'ruby':{'cap':'#f00','cap_size':0.3}},"
     "'bodies':[{'material':'ruby'," GEM "},{'position':[-0.4,-0.3,3]," TRAY
     "}],'script':[" CUT(0, "[0,0.4,0]", "[0.2,1,0]") "," CUT(
         1, "[0.1,0,0]", "[1,0.3,0.02]") ",{'tick':2,'type':'cut',"
                                         "'blade':[[-2,-2,-0.3],[2,-2,0.1],[2,0.2,0.2],[-2,0.2,-0.2]],'extend':0.1}]}",
     3, 1},
    {"carves",
     "{'gravity':[0,0,0],'bodies':[{'name':'wall','shape':{'type':'box','size':[3,2,0.4]}}],'script':["
     "{'tick':0,'type':'carve','position':[0.7,-0.3,0],'rotation':[0,0,0.2,1],'shape':{'type':'box','size':[0.3,0.3,2]}"
     "},"
     "{'tick':1,'type':'carve','target':'wall','op':'union','position':[-1,0.8,0]," WEDGE
     "}," CUT(2, "[0.7,0,0]", "[1,0.1,0]") "]}",
     3, 1},
    {"facets",
     "{'gravity':[0,0,0],'bodies':[{'shape':{'type':'hull','points':[[1,1,0],[1,-1,0],[-1,1,0],[-1,-1,0],[0,1,1],"
     "[0,1,-1],[0,-1,1],[0,-1,-1],[1,0,1],[1,0,-1],[-1,0,1],[-1,0,-1],[1.3,0,0],[0,1.3,0],[0,0,-1.3]]}}],'script':"
     "[" CUT(0, "[0,0.99998,0]", "[0,1,0]") "," CUT(1, "[0.2,0,0]", "[1,0.3,0.1]") "]}",
     2, 1},
    {"slivers",
     "{'gravity':[0,0,0],'bodies':[{" CUBE
     "}],'script':[" CUT(0, "[0,2e-5,0.3]", "[1,1,1]") "," CUT(1, "[2e-5,0.3,0.3]", "[0,0,1]") "]}",
     2, 1},
    {"late_pieces",
     "{'gravity':[0,0,0],'bodies':[{'position':[0,0,0]," GEM "}],'script':[" CUT(0, "[0,0.2,0]", "[0,1,0.4]") "," CUT(
         1, "[0.2,0,0]", "[1,0,0]") ",{'tick':3,'type':'spawn','body':{'position':[5,0,0]," WEDGE
                                    "}}," CUT(4, "[5.3,0,0]", "[1,0.2,0]") "]}",
     6, 3},
    {"soft_bodies",
     "{'bodies':[{'motion':'static','position':[0,-1,0],'shape':{'type':'box','size':[20,2,20]}}],'soft_bodies':["
     "{'type':'cloth','size':[1,1],'resolution':[3,3],'position':[0,2,0],'pins':[0,2]},"
     "{'type':'rope','from':[3,1,0],'to':[4,1,0],'segments':4,'pins':[0]},"
     "{'type':'rope','from':[6,1,0],'to':[6,2,0],'segments':1,'pins':[0,1]}],'script':["
     "{'tick':14,'type':'cut','blade':[[0.2,0,-2],[0.2,3,-2],[0.2,3,2],[0.2,0,2]]},"
     "{'tick':20,'type':'cut','target':3,'point':[3.3,0,0],'normal':[1,0,0]},"
     "{'tick':30,'type':'cut','blade':[[-0.2,1.9,-2],[-0.2,3,-2],[-0.2,3,2],[-0.2,1.9,2]],'width':0.02}]}",
     42, 3},
};

void make_simulated_vectors(const char *folder) {
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        kerf_stage stage;
        kerf_roll_call roll = {0};
        studio s;
        const kerf_world *world = open_stage(&stage, cases[i].scene);
        studio_open(&s, cases[i].interval);
        for (uint64_t tick = 0; tick <= cases[i].ticks; tick++) {
            run_until(&stage, tick);
            kerf_write_events(&s.frames, KERF_FORMAT_MSGPACK, world);
            if (tick % cases[i].interval) continue;
            kerf_roll_call_take(&roll, world, &s.catalog);
            studio_shoot(&s, true);
        }
        studio_close(&s, folder, cases[i].name);
        kerf_roll_call_free(&roll);
        kerf_stage_free(&stage);
    }
}
