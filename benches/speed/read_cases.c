/* Reads Ada Bishop cases and prints a line for each, without solving them. */
#include <stdio.h>

int main(void) {
    long long cases, rows, cols, row, col, moves;
    if (scanf("%lld", &cases) != 1) return 1;
    while (cases-- > 0 && scanf("%lld %lld %lld %lld %lld", &rows, &cols, &row, &col, &moves) == 5)
        printf("%lld\n", rows * cols / 2);
    return 0;
}
