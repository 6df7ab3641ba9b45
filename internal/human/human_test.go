package human

import "testing"

func TestText(t *testing.T) {
	table := Table{Header: []string{"a", "b", "c"}, Align: "lrr", Rows: [][]string{{"µs", "10", "1"}, {"x\n", "runs on"}}}
	for _, test := range [][2]string{
		{Figure(999.6), "1,000"}, {Figure(9.996), "10.0"}, {Figure(0.001), "0.00100"}, {Figure(12345), "12,300"},
		{Seconds(0.99996), "1.00 s"}, {Seconds(2.5e-5), "25.0 µs"}, {Roughly(1e12), "31,700 years"},
		{CSV("=1+1"), "'=1+1"}, {CSV(" @x"), "' @x"}, {CSV("a-b"), "a-b"}, {Markdown("<b>|*"), `&lt;b&gt;\|\*`},
		{table.Text(""), "a    b  c\nµs  10  1\nx\ufffd  runs on\n"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestOnlyABlankLastColumnIsLeftOut(t *testing.T) {
	table := Table{Header: []string{"a", "b", "c"}, Rows: [][]string{{"1", "2", ""}, {"failed"}}}
	if got := table.WithoutBlankEnd().Text(""); got != "a  b\n1  2\nfailed\n" {
		t.Errorf("got %q", got)
	}
	table.Add("3", "4", "5")
	if got := table.WithoutBlankEnd().Text(""); got != table.Text("") {
		t.Errorf("got %q", got)
	}
}

func TestATinyRatioIsAFraction(t *testing.T) {
	for ratio, want := range map[float64]string{3.25: "3.25x", 0.0312: "0.0312x", 0.00000472: "1/212,000x"} {
		if got := Times(ratio); got != want {
			t.Errorf("%g: got %s, want %s", ratio, got, want)
		}
	}
}
