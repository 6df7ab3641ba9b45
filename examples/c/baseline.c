/*
 * The baseline for the speed targets, and the worked example of an external strategy: a recursive
 * search of a byte grid with the split rule. It walks the same tree as "pruned".
 *
 *     gcc -O3 -march=native -o baseline baseline.c
 *     bench run --exec 'c=./baseline {rows} {cols}'
 *
 * It prints the tours and the recursions.
 */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SIDE = 100 };

/* Not a character type: stores through those may alias anything, which would slow the search. */
typedef _Bool cell;

static cell free_cells[(MAX_SIDE + 2) * (MAX_SIDE + 2)];
static uint64_t tours, recursions;

/* A move is refused when the cell beyond is occupied and both cells beside it are free. */
static inline int allowed(const cell *to, ptrdiff_t ahead, ptrdiff_t side)
{
	return *to && (to[ahead] || !to[side] || !to[-side]);
}

static void visit(cell *at, ptrdiff_t stride, int left)
{
	recursions++;
	if (left == 0) {
		tours++;
		return;
	}
	*at = 0;
	if (allowed(at - stride, -stride, 1))
		visit(at - stride, stride, left - 1);
	if (allowed(at - 1, -1, stride))
		visit(at - 1, stride, left - 1);
	if (allowed(at + 1, 1, stride))
		visit(at + 1, stride, left - 1);
	if (allowed(at + stride, stride, 1))
		visit(at + stride, stride, left - 1);
	*at = 1;
}

static int side(const char *text)
{
	char *end;
	long n = strtol(text, &end, 10);
	return *end == '\0' && n >= 1 && n <= MAX_SIDE ? (int)n : 0;
}

int main(int argc, char **argv)
{
	int rows = argc == 3 ? side(argv[1]) : 0, cols = argc == 3 ? side(argv[2]) : 0;
	if (!rows || !cols) {
		fprintf(stderr, "usage: baseline ROWS COLS, each from 1 to %d\n", MAX_SIDE);
		return 2;
	}
	ptrdiff_t stride = cols + 2;
	for (int row = 1; row <= rows; row++)
		for (int col = 1; col <= cols; col++)
			free_cells[row * stride + col] = 1;
	visit(free_cells + stride + 1, stride, rows * cols - 1);
	printf("%" PRIu64 " %" PRIu64 "\n", tours, recursions);
	return 0;
}
