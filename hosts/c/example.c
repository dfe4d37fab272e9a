/* A game in C that has Mina's body. It walks her at its own pace until she has eaten, and saves
 * and loads on the way. It reads JSON with cJSON, which Debian has as libcjson-dev.
 *
 *     cargo build --release -p folkways-c
 *     cc hosts/c/example.c -I target/release/include -L target/release -lfolkways_c -lcjson -lm -o walk
 *     LD_LIBRARY_PATH=target/release ./walk
 */

#include <cjson/cJSON.h>
#include <folkways.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELD cJSON_GetObjectItem

/* In metres a second. Each frame is a second, to keep this short. */
static const double SPEED = 1.0;
static const int FRAMES = 4 * 3600;

typedef struct {
    double east, north;
    /* The walk that she is on, or NULL. Its route loses each corner that she reaches. */
    cJSON *walk;
} Body;

/* Gives the result, for the caller to delete. The parameters are formatted as by printf. */
static cJSON *call(Folkways *engine, const char *method, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 100;
    va_end(values);
    char *request = malloc(size);
    int start = sprintf(request, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":", method);
    va_start(values, format);
    vsprintf(request + start, format, values);
    va_end(values);

    cJSON *response = cJSON_Parse(folkways_call(engine, strcat(request, "}")));
    free(request);
    if (FIELD(response, "error")) {
        fprintf(stderr, "%s\n", FIELD(FIELD(response, "error"), "message")->valuestring);
        exit(EXIT_FAILURE);
    }
    cJSON *result = cJSON_DetachItemFromObject(response, "result");
    cJSON_Delete(response);
    return result;
}

static double item(const cJSON *pair, int index) {
    return cJSON_GetArrayItem(pair, index)->valuedouble;
}

static void end_order(Folkways *engine, const cJSON *order, const char *ending) {
    double id = FIELD(order, "id")->valuedouble;
    cJSON_Delete(call(engine, "end", "{\"agent\":\"mina\",\"order\":%.0f,\"as\":\"%s\"}", id, ending));
}

/* With no animations, it leaves all but walks to the engine's clock. */
static void take_directions(Folkways *engine, const cJSON *result, Body *body) {
    const cJSON *directions, *order;
    cJSON_ArrayForEach(directions, FIELD(result, "directions")) {
        const cJSON *put_at = FIELD(directions, "put_at");
        if (cJSON_IsArray(put_at)) {
            body->east = item(put_at, 0);
            body->north = item(put_at, 1);
        }
        cJSON_Delete(body->walk);
        body->walk = NULL;
        cJSON_ArrayForEach(order, FIELD(directions, "orders")) {
            if (cJSON_IsObject(FIELD(order, "walk"))) {
                body->walk = cJSON_Duplicate(order, 1);
            } else {
                end_order(engine, order, "on_time");
            }
        }
    }
}

static void walk(Folkways *engine, Body *body) {
    const cJSON *way = FIELD(body->walk, "walk");
    cJSON *route = FIELD(way, "route"), *corner = cJSON_GetArrayItem(route, 0);
    if (!corner) {
        return;
    }
    double east = item(corner, 0) - body->east, north = item(corner, 1) - body->north;
    double share = fmin(1.0, SPEED / hypot(east, north));
    body->east += east * share;
    body->north += north * share;
    cJSON_Delete(call(engine, "place", "{\"positions\":{\"mina\":[%f,%f]}}", body->east, body->north));
    if (share == 1.0) {
        cJSON_DeleteItemFromArray(route, 0);
    }
    int is_hers = cJSON_IsTrue(FIELD(body->walk, "awaits_host")) && cJSON_IsString(FIELD(way, "place"));
    if (is_hers && cJSON_GetArraySize(route) == 0) {
        end_order(engine, body->walk, "done");
    }
}

static void begin(Folkways *engine, cJSON *loaded, Body *body) {
    take_directions(engine, loaded, body);
    cJSON_Delete(loaded);
    cJSON_Delete(call(engine, "subscribe", "{\"to\":[{\"involving\":[\"mina\"]}]}"));
}

int main(void) {
    Folkways *engine = folkways_new();
    Body mina = {0};
    begin(engine, call(engine, "load", "{\"scene\":\"bakery\",\"hosted\":[\"mina\"]}"), &mina);

    int has_eaten = 0;
    for (int frame = 0; frame < FRAMES && !has_eaten; frame++) {
        walk(engine, &mina);
        const char *meal = "{\"types\":[\"achieved\"],\"names\":[\"eat\"],\"involving\":[\"mina\"]}";
        cJSON *step = call(engine, "step", "{\"for\":1000,\"stop_on\":[%s]}", meal);
        const cJSON *happening;
        cJSON_ArrayForEach(happening, FIELD(step, "happenings")) {
            if (cJSON_IsString(FIELD(happening, "text"))) {
                puts(FIELD(happening, "text")->valuestring);
            }
        }
        take_directions(engine, step, &mina);
        has_eaten = strcmp(FIELD(step, "stop")->valuestring, "happening") == 0;
        cJSON_Delete(step);

        if (frame == 100) {
            cJSON *save = call(engine, "save", "{}");
            begin(engine, call(engine, "load", "{\"data\":\"%s\"}", FIELD(save, "data")->valuestring), &mina);
            cJSON_Delete(save);
        }
    }
    puts(has_eaten ? "She has eaten." : "She is still hungry.");
    cJSON_Delete(mina.walk);
    folkways_free(engine);
    return has_eaten ? EXIT_SUCCESS : EXIT_FAILURE;
}
