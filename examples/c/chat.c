/* Prepares one request, and prints the messages to send.
 *
 *   scripts/install-c ~/.local
 *   cc examples/c/chat.c $(PKG_CONFIG_PATH=~/.local/lib/pkgconfig pkg-config --cflags --libs beiwang) -o chat
 *   LD_LIBRARY_PATH=~/.local/lib ./chat
 */
#include <beiwang.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *settings = "{\"arbitration\": \"hybrid\"}";
    const char *request = "{\"session\": \"chat-1\", \"user\": \"u42\", \"messages\": ["
                          "{\"role\": \"user\", \"content\": \"用中文回答。我的预算是5000元\"},"
                          "{\"role\": \"assistant\", \"content\": \"好的。\"},"
                          "{\"role\": \"user\", \"content\": \"按我的预算推荐一台笔记本\"}]}";
    beiwang_memory *memory;
    beiwang_buffer result;

    beiwang_status status = beiwang_memory_new(settings, strlen(settings), &memory, &result);
    if (status == BEIWANG_OK) {
        status = beiwang_prepare(memory, request, strlen(request), &result);
    }
    fprintf(status == BEIWANG_OK ? stdout : stderr, "%s\n", result.data);

    beiwang_buffer_free(&result);
    beiwang_memory_free(memory);
    return status != BEIWANG_OK;
}
