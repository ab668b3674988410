/* The interface between the Dunlin editor and an extension. docs/extension-abi.md lists the messages.
 *
 * Both sides speak the same way: a message goes in, and at most one reply comes back before the call
 * returns. Every pointer is borrowed for the length of the call that passes it, unless its comment
 * says otherwise, so each side frees only what it allocated. All text is UTF-8. */
#ifndef DUNLIN_H
#define DUNLIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DUNLIN_API 1

#ifdef _WIN32
#define DUNLIN_EXPORT __declspec(dllexport)
#else
#define DUNLIN_EXPORT __attribute__((visibility("default")))
#endif

/* The JSON is the result. */
#define DUNLIN_OK 0
/* The JSON is {"code": "...", "message": "..."}. */
#define DUNLIN_ERROR 1
/* As DUNLIN_ERROR, and the extension cannot go on: the editor switches it off. */
#define DUNLIN_PANIC 2

typedef struct DunlinMessage {
    /* What to do, such as "command". Ends in NUL. */
    const char *method;
    /* What to do it to, such as "entity.create", or "". Ends in NUL. */
    const char *name;
    /* `length` bytes of JSON. The editor also ends it in NUL; an extension need not. */
    const char *json;
    size_t length;
} DunlinMessage;

/* Takes the answer to a message, and copies it. No answer at all stands for the result `null`. */
typedef struct DunlinReply {
    void *context;
    void (*send)(void *context, uint32_t status, const char *json, size_t length);
} DunlinReply;

/* The editor. It answers only on its own thread, while it is inside the extension's `call`; at any
 * other time the reply is an error. `reply` may be NULL. */
typedef struct DunlinHost {
    void *context;
    void (*call)(void *context, const DunlinMessage *message, const DunlinReply *reply);
} DunlinHost;

typedef struct DunlinExtension {
    /* DUNLIN_API. */
    uint32_t api;
    /* Returns the extension's own state, which may be NULL. `host` lasts until `destroy` returns. */
    void *(*create)(const DunlinHost *host);
    /* Handles one message, and ignores a method that it does not know. It is never re-entered. */
    void (*call)(void *state, const DunlinMessage *message, const DunlinReply *reply);
    /* Ends the extension's threads and frees its state. */
    void (*destroy)(void *state);
} DunlinExtension;

/* The one symbol that an extension exports. The result lasts as long as the library. */
DUNLIN_EXPORT const DunlinExtension *dunlin_extension(void);

#ifdef __cplusplus
}
#endif

#endif
