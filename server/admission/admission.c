#include "admission/admission.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The link's token ends with the process in any case, since its secret does. */
#define LINK_LIFETIME (365 * 86400.0)

kerf_status kerf_admission_settle(kerf_admission *admission, bool loopback, kerf_error *error) {
    admission->open = !admission->secret.size && loopback;
    admission->made_up = !admission->secret.size && !loopback;
    return admission->made_up ? kerf_secret_make_up(&admission->secret, error) : KERF_OK;
}

/* The token goes after the #, which a browser sends to no server or proxy. */
void kerf_admission_print_link(const kerf_admission *admission, const char *address, double now) {
    kerf_claims claims = {.role = KERF_ROLE_ADMIN, .expires = now + LINK_LIFETIME};
    char *token = admission->made_up ? kerf_token_make(&admission->secret, &claims) : NULL;
    bool anywhere = strncmp(address, "0.0.0.0:", 8) == 0 || strncmp(address, "[::]:", 5) == 0;
    printf("%s: http://%s%s/%s%s\n", token ? "admin link" : "viewer", anywhere ? "localhost" : "",
           anywhere ? strrchr(address, ':') : address, token ? "#token=" : "", token ? token : "");
    fflush(stdout);
    free(token);
}

kerf_status kerf_admit(const kerf_admission *admission, const char *token, const char *room, double now,
                       kerf_claims *claims, kerf_error *error) {
    kerf_claims granted = {.role = KERF_ROLE_ADMIN, .expires = HUGE_VAL};
    if (!admission->open) {
        if (!token) return kerf_fail(error, KERF_REFUSED, "token", "is required by this server");
        KERF_TRY(kerf_token_verify(&admission->secret, token, now, &granted, error));
        if (granted.room[0] && strcmp(granted.room, room) != 0)
            return kerf_fail(error, KERF_REFUSED, "token", "is for another room");
    }
    *claims = granted;
    return KERF_OK;
}
