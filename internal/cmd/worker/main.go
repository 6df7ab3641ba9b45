// Worker answers one request of bench tune, as JSON, from standard input.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/tourbench/tourbench/internal/worker"
)

func main() {
	var request worker.Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(worker.Serve(context.Background(), request)); err != nil {
		log.Fatal(err)
	}
}
