package gate_test

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/view"
)

// A printed comparison is its JSON, as a script reads it.
type printed struct {
	Rows     []map[string]json.RawMessage
	Warnings []string
}

func decode(t *testing.T, data []byte, err error) (p printed) {
	t.Helper()
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAReleasedComparisonOpensAndPrintsTheSameFields(t *testing.T) {
	for _, release := range []string{"testdata/40349b4/", "testdata/51e68e6/"} {
		checkRelease(t, release)
	}
}

func checkRelease(t *testing.T, dir string) {
	t.Helper()
	c, err := compareFiles(dir+"old.txt", dir+"new.txt")
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(view.ComparisonData(c))
	now := decode(t, data, err)
	for _, file := range []string{"stored.json", "revisions.json"} {
		data, err := os.ReadFile(dir + file)
		then := decode(t, data, err)
		if len(now.Rows) != len(then.Rows) || now.Warnings == nil {
			t.Fatalf("%s has %d rows, and now there is %+v", file, len(then.Rows), now)
		}
		for i, row := range then.Rows {
			for field := range maps.Keys(row) {
				if now.Rows[i][field] == nil {
					t.Errorf("row %d has lost the field %s", i, field)
				}
			}
			var before, after float64
			if json.Unmarshal(row["old"], &before) != nil || json.Unmarshal(now.Rows[i]["old"], &after) != nil {
				t.Fatalf("row %d has no old value", i)
			}
			sameRow := string(row["name"])+string(row["unit"]) == string(now.Rows[i]["name"])+string(now.Rows[i]["unit"])
			if !sameRow || file == "stored.json" && math.Abs(after-before) > 1e-9*before {
				t.Errorf("%s: row %d was %s, and is %s", file, i, row, now.Rows[i])
			}
		}
	}
}
