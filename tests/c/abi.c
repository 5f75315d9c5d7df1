/* Every call, misuse, and threads on one handle. tests/c/run runs it under a memory checker. */
#include <beiwang.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define GIVES(call, json, part) expect(call, json, BEIWANG_OK, part, __LINE__)
#define REFUSES(call, json, part) expect(call, json, BEIWANG_INVALID, part, __LINE__)
#define CHAT "\"session\": \"chat\", \"user\": \"u\""

enum { THREADS = 4, TURNS = 10 };

typedef beiwang_status call_t(const beiwang_memory *, const char *, size_t, beiwang_buffer *);

static beiwang_memory *memory;

static void check(int holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "abi.c:%d: %s\n", line, what);
        exit(1);
    }
}

/* The input is a block of its exact size, with no terminator, so that a read past its end is caught. */
static beiwang_status send(call_t *call, const char *json, beiwang_buffer *out) {
    size_t len = strlen(json);
    char *input = memcpy(malloc(len + !len), json, len);
    beiwang_status status = call(memory, input, len, out);
    free(input);
    return status;
}

static void expect(call_t *call, const char *json, beiwang_status status, const char *part, int line) {
    beiwang_buffer out;
    beiwang_status got = send(call, json, &out);
    check(got == status && strstr(out.data, part) && strlen(out.data) == out.len, out.data, line);
    check(!strstr(out.data, "13812345678"), out.data, line);
    beiwang_buffer_free(&out);
}

static void export_and_restore(void) {
    beiwang_buffer state;
    CHECK(send(beiwang_export, "{\"user\": \"u\"}", &state) == BEIWANG_OK);
    char *request = malloc(state.len + 64);
    sprintf(request, "{\"user\": \"u\", \"state\": %s}", state.data);
    GIVES(beiwang_forget, "{" CHAT ", \"target\": \"花生\"}", "1");
    GIVES(beiwang_restore, request, "null");
    free(request);
    beiwang_buffer_free(&state);
}

static void calls(void) {
    GIVES(beiwang_analyze, "{\"text\": \"电话13812345678\", \"now\": null}", "\"kind\":\"phone\"");
    GIVES(beiwang_analyze, "{\"text\": \"明天\", \"now\": \"2026-12-25T10:00:00+08:00\"}", "2026-12-26T00:00:00");
    GIVES(beiwang_analyze, "{\"text\": \"a\\u0000b\"}", "a\\u0000b");
    GIVES(beiwang_settings, "{}", "\"arbitration\":\"strict\"");

    GIVES(beiwang_preview, "{" CHAT ", \"text\": \"我的预算是5000元\"}", "5000元");
    GIVES(beiwang_facts, "{" CHAT "}", "[]");
    GIVES(beiwang_observe, "{" CHAT ", \"text\": \"用中文回答，我的预算是5000元\"}", "\"status\":\"new\"");
    GIVES(beiwang_recall, "{" CHAT ", \"question\": \"我的预算是多少\"}", "5000元");
    GIVES(beiwang_observe, "{" CHAT ", \"text\": \"以后用英文回答\"}", "语言约束冲突");
    GIVES(beiwang_resolve, "{" CHAT ", \"side\": \"new\"}", "true");
    GIVES(beiwang_instructions, "{" CHAT "}", "英文");
    GIVES(beiwang_lint, "{" CHAT ", \"system\": \"用中文回答\"}", "\"problem\":\"contradiction\"");
    GIVES(beiwang_metrics, "{}", "beiwang_turns_total");
    GIVES(beiwang_instruct, "{" CHAT ", \"text\": \"不要生成代码\"}", "prohibition");
    GIVES(beiwang_remember, "{" CHAT ", \"text\": \"我对花生过敏\"}", "花生");
    GIVES(beiwang_remember, "{\"user\": \"u\", \"text\": \"备用钥匙放在鞋柜第二层\"}", "[");
    GIVES(beiwang_notes, "{\"user\": \"u\"}", "鞋柜");
    GIVES(beiwang_search, "{\"user\": \"u\", \"question\": \"钥匙在哪\", \"limit\": 1}", "鞋柜");
    GIVES(beiwang_history, "{" CHAT ", \"id\": \"none\"}", "[]");
    GIVES(beiwang_observe, "{\"session\": \"group\", \"speaker\": \"小王\", \"text\": \"我喜欢猫\"}", "\"speaker\":\"小王\"");
    export_and_restore();
    GIVES(beiwang_summaries, "{\"user\": \"u\"}", "\"session\":\"chat\"");
    GIVES(beiwang_resume, "{\"user\": \"u\", \"opening\": \"今天天气\"}", "\"source\":null");
    GIVES(beiwang_resume_by_vector, "{\"user\": \"u\", \"opening\": [1], \"summaries\": [[\"好\", [1]]]}",
          "\"candidates\":[]");
    GIVES(beiwang_facts, "{" CHAT "}", "5000元");
    GIVES(beiwang_pending, "{}", "[]");
    GIVES(beiwang_approve, "{" CHAT ", \"id\": \"none\"}", "false");
    GIVES(beiwang_reject, "{" CHAT ", \"id\": \"none\"}", "false");
    GIVES(beiwang_forget_user, "{\"user\": \"u\"}", "null");
    GIVES(beiwang_facts, "{" CHAT "}", "[]");

    GIVES(beiwang_prepare, "{\"messages\": [{\"role\": \"user\", \"content\": \"用英文回答\"}]}",
          "\"messages\":[{\"role\":\"user\",\"content\":\"【MEMORANDUM】");
    GIVES(beiwang_prepare, "{\"request\": {\"model\": \"m\", \"input\": \"用英文回答\"}}",
          "\"request\":{\"model\":\"m\",\"input\":\"【MEMORANDUM】");
    GIVES(beiwang_inject, "{\"messages\": [{\"role\": \"user\", \"content\": \"好\"}], \"instructions\": [\"不生成代码\"]}",
          "1. 不生成代码");
}

static void bad_requests(void) {
    REFUSES(beiwang_analyze, "", "cannot be read as JSON");
    REFUSES(beiwang_analyze, "{\"text\": \"13812345678", "cannot be read as JSON");
    REFUSES(beiwang_analyze, "{\"text\": \"\\ud83d\"}", "cannot be read as JSON");
    REFUSES(beiwang_analyze, "{\"text\": \"\xff\"}", "not UTF-8 at byte 10");
    REFUSES(beiwang_analyze, "[]", "not a JSON object");
    REFUSES(beiwang_analyze, "{}", "`text` is missing");
    REFUSES(beiwang_analyze, "{\"text\": 13812345678}", "`text` must be a string");
    REFUSES(beiwang_analyze, "{\"text\": \"\", \"13812345678\": 1}", "\"code\":\"invalid_input\"");
    REFUSES(beiwang_observe, "{\"sesion\": \"typo\", \"text\": \"好\"}", "takes no `sesion`");
    REFUSES(beiwang_observe, "{\"text\": \"好\", \"role\": \"13812345678\"}", "`role` must be");
    REFUSES(beiwang_forget, "{" CHAT "}", "name one of");
    REFUSES(beiwang_forget, "{" CHAT ", \"scope\": \"all\", \"target\": \"预算\"}", "name one of");
    REFUSES(beiwang_search, "{" CHAT ", \"question\": \"好\", \"limit\": -1}", "`limit` must be");
    REFUSES(beiwang_prepare, "{\"messages\": \"好\"}", "a list");

    char deep[4096] = "{\"messages\": ";
    memset(deep + strlen(deep), '[', 4000);
    REFUSES(beiwang_prepare, deep, "recursion limit");
}

static void bad_pointers(void) {
    beiwang_buffer out;
    CHECK(beiwang_facts(NULL, "{}", 2, &out) == BEIWANG_INVALID && strstr(out.data, "handle is NULL"));
    beiwang_buffer_free(&out);
    CHECK(beiwang_facts(memory, NULL, 0, &out) == BEIWANG_INVALID && strstr(out.data, "input is NULL"));
    beiwang_buffer_free(&out);
    CHECK(beiwang_facts(memory, "{}", (size_t)-1, &out) == BEIWANG_INVALID);
    beiwang_buffer_free(&out);
    CHECK(out.data == NULL && out.len == 0);
    beiwang_buffer_free(&out);
    beiwang_buffer_free(NULL);
    beiwang_memory_free(NULL);
    CHECK(beiwang_facts(memory, "{}", 2, NULL) == BEIWANG_INVALID);

    const char *unknown = "{\"arbitation\": \"strict\"}";
    beiwang_memory *other = memory;
    CHECK(beiwang_memory_new(unknown, strlen(unknown), &other, &out) == BEIWANG_INVALID && other == NULL);
    CHECK(strstr(out.data, "\"code\":\"invalid_settings\"") && strstr(out.data, "arbitation"));
    beiwang_buffer_free(&out);
    CHECK(beiwang_memory_new("{}", 2, NULL, &out) == BEIWANG_INVALID);
    beiwang_buffer_free(&out);
    CHECK(beiwang_memory_new("{}", 2, &other, NULL) == BEIWANG_INVALID && other == NULL);
}

static void *converse(void *argument) {
    int user = *(int *)argument;
    for (int turn = 1; turn <= TURNS; turn++) {
        char request[128], budget[32];
        sprintf(budget, "预算是%d元", 1000 * user + turn);
        sprintf(request, "{\"session\": \"chat\", \"user\": \"u%d\", \"text\": \"我的%s\"}", user, budget);
        GIVES(beiwang_observe, request, budget);
        GIVES(beiwang_observe, "{\"session\": \"shared\", \"text\": \"你好\"}", "\"session\":\"shared\"");
        REFUSES(beiwang_observe, "{}", "`text` is missing");
    }
    return NULL;
}

static void threads(void) {
    pthread_t threads[THREADS];
    int users[THREADS];
    char last_turn[32];
    for (int i = 0; i < THREADS; i++) {
        users[i] = i + 1;
        CHECK(pthread_create(&threads[i], NULL, converse, &users[i]) == 0);
    }
    GIVES(beiwang_reload, "{}", "null");
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
    sprintf(last_turn, "\"number\":%d,", THREADS * TURNS + 1);
    GIVES(beiwang_observe, "{\"session\": \"shared\", \"text\": \"再见\"}", last_turn);
}

int main(int argc, char **argv) {
    const char *settings = "{\"arbitration\": \"strict\"}";
    beiwang_buffer error;
    CHECK(argc == 2 && strcmp(beiwang_version(), argv[1]) == 0);
    CHECK(beiwang_memory_new(settings, strlen(settings), &memory, &error) == BEIWANG_OK && error.data == NULL);
    calls();
    bad_requests();
    bad_pointers();
    threads();
    beiwang_memory_free(memory);
    return 0;
}
