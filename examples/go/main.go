// Prepares one request through cgo, and prints the messages to send.
//
//	scripts/install-c ~/.local
//	PKG_CONFIG_PATH=~/.local/lib/pkgconfig LD_LIBRARY_PATH=~/.local/lib go run examples/go/main.go
package main

// #cgo pkg-config: beiwang
// #include <beiwang.h>
import "C"

import (
	"encoding/json"
	"fmt"
	"log"
	"unsafe"
)

// Error is the library's {code, message}.
type Error struct{ Code, Message string }

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// call sends request as JSON to one of the library's functions, and decodes its result into out.
func call(request, out any, function func(*C.char, C.size_t, *C.beiwang_buffer) C.beiwang_status) error {
	input, err := json.Marshal(request)
	if err != nil {
		return err
	}
	var result C.beiwang_buffer
	status := function((*C.char)(unsafe.Pointer(&input[0])), C.size_t(len(input)), &result)
	output := C.GoBytes(unsafe.Pointer(result.data), C.int(result.len))
	C.beiwang_buffer_free(&result)
	if status != C.BEIWANG_OK {
		failure := &Error{}
		if err := json.Unmarshal(output, failure); err != nil {
			return err
		}
		return failure
	}
	if out == nil {
		return nil
	}
	return json.Unmarshal(output, out)
}

// Memory may be shared by any number of goroutines.
type Memory struct{ handle *C.beiwang_memory }

func NewMemory(settings map[string]any) (Memory, error) {
	var handle *C.beiwang_memory
	err := call(settings, nil, func(data *C.char, size C.size_t, result *C.beiwang_buffer) C.beiwang_status {
		return C.beiwang_memory_new(data, size, &handle, result)
	})
	return Memory{handle}, err
}

func (m Memory) Close() { C.beiwang_memory_free(m.handle) }

type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Prepare returns the messages to send: the history, with the memorandum beside the newest question.
func (m Memory) Prepare(session string, history []Message) ([]Message, error) {
	var turn struct{ Messages []Message }
	request := map[string]any{"session": session, "messages": history}
	err := call(request, &turn, func(data *C.char, size C.size_t, result *C.beiwang_buffer) C.beiwang_status {
		return C.beiwang_prepare(m.handle, data, size, result)
	})
	return turn.Messages, err
}

func main() {
	memory, err := NewMemory(map[string]any{"arbitration": "hybrid"})
	if err != nil {
		log.Fatal(err)
	}
	defer memory.Close()

	messages, err := memory.Prepare("chat-1", []Message{
		{"user", "用中文回答。我的预算是5000元"},
		{"assistant", "好的。"},
		{"user", "按我的预算推荐一台笔记本"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, message := range messages {
		fmt.Printf("%s: %s\n", message.Role, message.Content)
	}
}
