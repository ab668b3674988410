/* An extension in plain C. It calls a command of example.beacon, and hears that extension's event.
 * To try it, copy this folder into a project's plugins/ and run `dunlin plugin build`. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dunlin.h"

#define BEACONS 6
#define RADIUS 8.0
#define TAU 6.283185307179586

typedef struct {
    const DunlinHost *host;
    int heard;
} State;

/* One message to the editor. An error in its answer is passed on to `caller`. */
typedef struct {
    const DunlinReply *caller;
    int failed;
} Request;

static void answer(const DunlinReply *reply, uint32_t status, const char *json) {
    reply->send(reply->context, status, json, strlen(json));
}

static void pass_errors_on(void *context, uint32_t status, const char *json, size_t length) {
    Request *request = context;
    if (status != DUNLIN_OK) {
        request->failed = 1;
        request->caller->send(request->caller->context, DUNLIN_ERROR, json, length);
    }
}

/* Returns whether the editor did as it was asked. */
static int ask(State *state, const DunlinReply *caller, const char *method, const char *name, const char *json) {
    Request request = {caller, 0};
    DunlinMessage message = {method, name, json, strlen(json)};
    DunlinReply reply = {&request, pass_errors_on};
    state->host->call(state->host->context, &message, &reply);
    return !request.failed;
}

static void init(State *state, const DunlinReply *reply) {
    static const char *const parts[][2] = {
        {"command", "{\"name\": \"example.lighthouses.ring\", \"title\": \"Add ring of beacons\","
                    " \"description\": \"Adds a ring of beacons.\","
                    " \"arguments\": [{\"name\": \"document\", \"type\": \"document\", \"description\": \"The scene.\"}]}"},
        {"item", "{\"label\": \"Add Ring of Beacons\", \"menu\": \"Tools\", \"toolbar\": \"lighthouse\","
                 " \"shortcut\": \"Ctrl+Alt+L\", \"action\": {\"command\": \"ring\", \"args\": {\"document\": \"$document\"}}}"},
        {"panel", "{\"name\": \"count\", \"title\": \"Lighthouses\", \"dock\": \"window\"}"},
        {"event", "{\"name\": \"example.beacon.created\"}"},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (!ask(state, reply, "register", parts[i][0], parts[i][1])) return;
    }
}

/* The editor has checked the arguments and sends them without spaces, so they are {"document":"..."}.
 * Adding a member before the closing brace needs no JSON parser. */
static void ring(State *state, const DunlinMessage *message, const DunlinReply *reply) {
    size_t size = message->length + 64;
    char *args = malloc(size);
    if (!args) {
        answer(reply, DUNLIN_ERROR, "{\"code\": \"out_of_memory\", \"message\": \"out of memory\"}");
        return;
    }
    for (int i = 0; i < BEACONS; i++) {
        /* Whole numbers print the same in every locale. */
        long x = lround(RADIUS * cos(TAU * i / BEACONS)), z = lround(RADIUS * sin(TAU * i / BEACONS));
        snprintf(args, size, "%.*s,\"position\":[%ld,1,%ld]}", (int)message->length - 1, message->json, x, z);
        if (!ask(state, reply, "command", "example.beacon.create", args)) break;
    }
    free(args);
}

static void *create(const DunlinHost *host) {
    State *state = calloc(1, sizeof *state);
    if (state) state->host = host;
    return state;
}

static void call(void *state_, const DunlinMessage *message, const DunlinReply *reply) {
    State *state = state_;
    if (!state) {
        answer(reply, DUNLIN_PANIC, "{\"code\": \"out_of_memory\", \"message\": \"out of memory\"}");
    } else if (!strcmp(message->method, "init")) {
        init(state, reply);
    } else if (!strcmp(message->method, "command")) {
        ring(state, message, reply);
    } else if (!strcmp(message->method, "event")) {
        state->heard++;
    } else if (!strcmp(message->method, "panel")) {
        char text[96];
        snprintf(text, sizeof text, "{\"type\": \"text\", \"text\": \"Beacons added: %d\"}", state->heard);
        answer(reply, DUNLIN_OK, text);
    }
}

const DunlinExtension *dunlin_extension(void) {
    static const DunlinExtension extension = {DUNLIN_API, create, call, free};
    return &extension;
}
