/* Reads cases and prints a line for each, without solving them.
   With no argument they are Ada Bishop's, with "block" RollingBlock's, and with "squares" pairs. */
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    long long cases, rows, cols, row, col, moves, goal_row, goal_col;
    if (argc > 1 && strcmp(argv[1], "squares") == 0) {
        while (scanf("%lld %lld", &row, &col) == 2)
            printf("%lld\n", (row + col) / 3);
        return 0;
    }
    if (argc > 1) {
        while (scanf("%lld %lld %lld %lld %lld %lld", &rows, &cols, &row, &col, &goal_row, &goal_col) == 6)
            printf("%lld\n", (row + goal_col) / 2);
        return 0;
    }
    if (scanf("%lld", &cases) != 1) return 1;
    while (cases-- > 0 && scanf("%lld %lld %lld %lld %lld", &rows, &cols, &row, &col, &moves) == 5)
        printf("%lld\n", rows * cols / 2);
    return 0;
}
