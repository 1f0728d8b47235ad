/* A game's prediction written against release 0.1.0, as C that is C++ too. Never edit it.
 * A character with nothing under it takes one tick, and falls. */
#include <kerf/predict.h>

#include <stdio.h>
#include <string.h>

int main(void) {
    kerf_predict_character character;
    memset(&character, 0, sizeof character);
    character.id = character.layers = character.collides_with = character.time_scale = 1;
    character.mass = 80;
    character.radius = 0.3;
    character.height = 1.8;
    character.gravity = -9.81;
    character.max_slope = 0.8;
    character.acceleration = character.air_acceleration = 10;
    character.tick_rate = 60;
    character.state.rotation[3] = 1;

    kerf_predictor *predictor = kerf_predictor_create();
    kerf_predictor_begin(predictor, &character);
    kerf_predictor_reconcile(predictor);
    kerf_predict_move move;
    memset(&move, 0, sizeof move);
    kerf_predictor_advance(predictor, &move);
    kerf_predict_state state;
    int32_t known = kerf_predictor_state(predictor, &state);
    puts(known && state.position[1] < 0 && kerf_predictor_pending(predictor) == 1 ? "falling" : "still");
    kerf_predictor_destroy(predictor);
    return 0;
}
