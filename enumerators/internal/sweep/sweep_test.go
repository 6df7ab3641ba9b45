package sweep

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// awkward has holes and an inner start, so that a sweep of it uses every table.
func awkward(rows, cols int) grid.Grid {
	g := grid.Rectangle(rows, cols)
	g.Start, g.Hole[2*cols+2], g.Hole[2*cols+3] = rows/2*cols+cols/2, true, true
	return g
}

func sweepWith(t *testing.T, p *plan, a arithmetic, moduli []uint64, threads int) reading {
	t.Helper()
	families, err := newFamilies(t.Context(), p, threads)
	one := &pass{plan: p, arithmetic: a, families: families, threads: threads, moduli: moduli}
	if err = errors.Join(err, one.allocate()); err != nil {
		t.Fatal(err)
	}
	defer func() { release(one.layers) }()
	one.seed()
	err = one.run(t.Context(), func() {
		held := 0
		for _, l := range one.layers {
			held += len(l.slabs[0]) + len(l.slabs[1]) + len(l.slabs[2])
		}
		if float64(held) > p.peak*float64(a.lanes()) {
			t.Errorf("%d words are held, but the plan allowed for %.0f counts", held, p.peak)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return one.readings[0]
}

// Stored snapshots depend on these choices. On an even side, a view with the start a row sooner
// can make slightly fewer updates, but holds four times the counts.
func TestSquaresAreSweptTowardsTheStart(t *testing.T) {
	for side := 6; side <= 24; side++ {
		p := newPlan(grid.Rectangle(side, side), false)
		if last := p.steps[len(p.steps)-1]; last.kind != terminal || p.looseEnds != 1 {
			t.Errorf("%dx%[1]d ends on %+v, with %d loose ends", side, last, p.looseEnds)
		}
	}
}

func TestVectorKernelsAgreeWithPortable(t *testing.T) {
	if !vectorKernels {
		t.Skip("no vector kernels here")
	}
	p, moduli := newPlan(awkward(16, 12), false), Primes(wideLanes)
	got, want := sweepWith(t, p, newArithmetic(nil), nil, 3), sweepWith(t, p, portableArithmetic(nil), nil, 1)
	if got != want || want.Lanes[0] == 0 {
		t.Errorf("floats: %v, want %v", got, want)
	}
	wide := sweepWith(t, p, newArithmetic(moduli), moduli, 3)
	for lane := range moduli {
		one := moduli[lane : lane+1]
		want := sweepWith(t, p, portableArithmetic(one), one, 1).Lanes[0]
		if narrow := sweepWith(t, p, newArithmetic(one), one, 2).Lanes[0]; narrow != want || wide.Lanes[lane] != want {
			t.Errorf("modulo %d: %d narrow and %d wide, want %d", one[0], narrow, wide.Lanes[lane], want)
		}
	}
}

// The bound on the rounding error assumes that a join has at most width sources.
func TestDegreesAreWithinTheBound(t *testing.T) {
	const width = 12
	families, _ := newFamilies(t.Context(), &plan{width: width, looseEnds: maxLoose}, 1)
	most := uint32(0)
	for _, f := range families {
		for _, table := range slices.Concat(f.join...) {
			for ; len(table) > 0; table = table[2+(table[0]+2)*table[1]:] {
				most = max(most, table[0])
			}
		}
	}
	if most < 2 || most > width {
		t.Errorf("the largest degree is %d", most)
	}
}

func TestBoundsAreTightAndSpareModulusCatchesAFault(t *testing.T) {
	out, err := Count(t.Context(), grid.Rectangle(700, 6), Job{Spare: true})
	if err != nil {
		t.Fatal(err)
	}
	count, err := Reconstruct(out.Bounds, out.Residues)
	if err != nil || new(big.Int).Sub(out.Bounds.High, out.Bounds.Low).BitLen() > count.BitLen()-30 || count.BitLen() < 1024 {
		t.Fatalf("%v in %v: %v", count, out.Bounds, err)
	}
	out.Residues[3] ^= 1
	if _, err := Reconstruct(out.Bounds, out.Residues); !errors.Is(err, ErrInconsistent) {
		t.Errorf("a changed residue gave %v", err)
	}
}

func TestRescalingNeverLosesACount(t *testing.T) {
	slab := []uint64{math.Float64bits(0x1p600), math.Float64bits(0x1p-900), 0}
	var s scale
	s.rescale([]layer{{slabs: [3][]uint64{slab}}})
	if want := []uint64{math.Float64bits(0x1p344), math.Float64bits(smallest), 0}; !slices.Equal(slab, want) || s != (scale{256, true}) {
		t.Errorf("%x with %+v", slab, s)
	}
	if bounds := new(plan).interval(reading{[wideLanes]uint64{slab[0]}, s}); bounds.Low.Sign() != 0 || bounds.High.BitLen() != 601 {
		t.Errorf("after a count was raised, the bounds are %v", bounds)
	}
}

func TestMemory(t *testing.T) {
	p := newPlan(grid.Rectangle(17, 17), true)
	if need := p.bytes(wideLanes); need > 480<<20 {
		t.Errorf("17x17 plans for %.0f bytes", need)
	}
	// Under a limit that only a narrow pass fits, there are more passes.
	r := runner{plan: p, threads: 1, job: Job{Memory: 128 << 20}}
	if passes, _ := r.schedule(Primes(4)); len(passes) != 4 {
		t.Errorf("%d passes within 128 MiB", len(passes))
	}
}

func exactCount(t *testing.T, p *plan, job Job) (*big.Int, Outcome) {
	t.Helper()
	out, err := p.count(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	count, err := Reconstruct(out.Bounds, out.Residues)
	if err != nil {
		t.Fatal(err)
	}
	return count, out
}

func TestLimbsAndHalvesAgreeWithResidues(t *testing.T) {
	anyStart := grid.Rectangle(34, 9)
	anyStart.AnyStart = true
	for _, g := range []grid.Grid{awkward(32, 10), anyStart, grid.Rectangle(13, 13), grid.Rectangle(42, 10)} {
		want, _ := exactCount(t, newPlan(g, false), Job{Spare: true})
		halved, reckless := newPlan(g, false), newPlan(g, false)
		halved.halved, reckless.optimism = true, 40
		for name, p := range map[string]*plan{"limbs": newPlan(g, false), "halves": halved, "limbs that overflow": reckless} {
			got, out := exactCount(t, p, Job{Threads: 2})
			if got.Cmp(want) != 0 || want.BitLen() < 64 || vectorKernels && (len(out.Moduli) == 0) != (name == "limbs") {
				t.Errorf("%dx%d in %s: %v with the moduli %v, want %v", g.Rows, g.Cols, name, got, out.Moduli, want)
			}
		}
	}
}

func TestLimbKernelsAgreeWithPortable(t *testing.T) {
	families, _ := newFamilies(t.Context(), &plan{width: 20, looseEnds: 0}, 1)
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n <= maxLimbs; n++ {
		words := make([]uint64, 2*n*int(new(plan).wordCount(20, 0)+1))
		for i := range words {
			words[i] = random.Uint64()
		}
		run := func(k limbKernels) []uint64 {
			all := slices.Clone(words)
			a, b := all[:len(all)/2], all[len(all)/2:]
			return append(all, k.turn(a, b, nil), k.join(a, b, families[0].join[18][9]), k.move(a, b, []uint32{1, 2, 3, 2}))
		}
		if !slices.Equal(run(fastestLimbs(n)), run(portableLimbs(n))) {
			t.Errorf("the kernels for %d limbs differ", n)
		}
	}
}
