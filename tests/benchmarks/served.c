#include "served.h"

#include "bench.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- The processes ---- */

child child_start(const char *const *command) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return (child){0};
    pid_t id = fork();
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (char **from = environ, **to = environ; (*to = *from); from++) to += strncmp(*from, "KERF_", 5) != 0;
        if (dup2(ends[1], STDOUT_FILENO) >= 0) execv(KERF_PROGRAM, (char *const *)command);
        _exit(127);
    }
    close(ends[1]);
    return (child){id, fdopen(ends[0], "r")};
}

bool child_stop(child running, char line[PAGE_BYTES]) {
    if (running.id <= 0) return false;
    kill(running.id, SIGTERM);
    line[fread(line, 1, PAGE_BYTES - 1, running.out)] = '\0';
    fclose(running.out);
    int status = -1;
    waitpid(running.id, &status, 0);
    return status == 0;
}

uint16_t child_port(child server) {
    char line[256];
    return server.out && fgets(line, sizeof line, server.out) && strchr(line, ':') ? (uint16_t)number_after(line, ":")
                                                                                   : 0;
}

void rest(double seconds) { nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * fmod(seconds, 1))}, NULL); }

/* ---- The metrics ---- */

void take_reading(uint16_t port, reading *into) {
    static const char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ssize_t size = 0;
    if (connection >= 0 && connect(connection, (struct sockaddr *)&address, sizeof address) == 0 &&
        send(connection, request, sizeof request - 1, MSG_NOSIGNAL) > 0)
        size = recv(connection, into->page, PAGE_BYTES - 1, MSG_WAITALL);
    into->page[size > 0 ? size : 0] = '\0';
    into->seconds = bench_now_ms() / 1e3;
    if (connection >= 0) close(connection);
}

double number_after(const char *text, const char *opening) {
    const char *found = strstr(text, opening);
    return found ? strtod(found + strlen(opening), NULL) : (double)NAN;
}

double quantile(const reading *from, const reading *to, const char *name, double share) {
    char opening[96];
    snprintf(opening, sizeof opening, "\nkerf_%s_count ", name);
    double wanted = share * (number_after(to->page, opening) - number_after(from->page, opening));
    size_t length = (size_t)snprintf(opening, sizeof opening, "\nkerf_%s_bucket{le=\"", name);
    const char *before = strstr(from->page, opening), *after = strstr(to->page, opening);
    for (; before && after; before = strstr(before + 1, opening), after = strstr(after + 1, opening))
        if (number_after(after, "} ") - number_after(before, "} ") >= wanted) return 1e3 * strtod(after + length, NULL);
    return NAN;
}
