/* Plain count-based Monte Carlo: the speed baseline. The rules are in docs/mafia-strategies.md.
 *
 *   gcc -O3 -march=native -o mafia_loop mafia_loop.c -lm
 *   ./mafia_loop vanilla|cop n m games seed      prints: wins cpu_seconds
 *
 * "cop" is the cabal strategy with no switches and t = round(sqrt(m n)). One xoshiro256++ stream,
 * one unbiased Lemire draw per random choice, branch-free count updates.
 */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct { uint64_t s[4]; } Rng;

static inline uint64_t rotl(uint64_t x, int k) { return x << k | x >> (64 - k); }

static inline uint64_t next(Rng *r) {
    uint64_t *s = r->s, out = rotl(s[0] + s[3], 23) + s[0], t = s[1] << 17;
    s[2] ^= s[0]; s[3] ^= s[1]; s[1] ^= s[2]; s[0] ^= s[3];
    s[2] ^= t; s[3] = rotl(s[3], 45);
    return out;
}

static Rng seeded(uint64_t x) { /* splitmix64 */
    Rng r;
    for (int i = 0; i < 4; i++) {
        uint64_t z = x += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        r.s[i] = z ^ z >> 31;
    }
    return r;
}

static inline uint32_t below(Rng *r, uint64_t n) { /* the 64-bit form measured faster */
    __uint128_t x = (__uint128_t)next(r) * n;
    if (__builtin_expect((uint64_t)x < n, 0))
        for (uint64_t reject = -n % n; (uint64_t)x < reject;) x = (__uint128_t)next(r) * n;
    return x >> 64;
}

static inline int vanilla(Rng *r, uint32_t n, uint32_t m) {
    for (; m && n > 2 * m; n -= 2) m -= below(r, n) < m;
    return m == 0;
}

static inline int cop(Rng *r, uint32_t n, uint32_t m, uint32_t t) {
    uint32_t a = m, g = 0, x; /* a unchecked mafia, g cleared town */
    if (!m) return 1;
    for (; t; t--, n -= 2) {
        if (n <= 2 * m) return 0;
        x = below(r, n); /* lynch: unchecked mafia, found mafia, cleared, unchecked, cop */
        if (x == n - 1) return 0;
        a -= x < a;
        g -= x - m < g;
        m -= x < m;
        if (!m) return 1;
        uint32_t unchecked = n - 2 - (m - a) - g;
        if (unchecked) {
            uint32_t hit = below(r, unchecked) < a;
            a -= hit;
            g += !hit;
        }
        x = below(r, n - 1 - m); /* kill: cleared, unchecked, cop */
        if (x == n - 2 - m) return 0;
        g -= x < g;
    }
    if (n <= 2 * m) return 0;
    g -= below(r, n - 1 - m) < g; /* the cop is lynched; then the night kill */
    for (n -= 2; g > m; n -= 2) {
        if (n == g + m) return 1; /* only mafia are left outside the cabal */
        m -= below(r, n - g) < m;
        if (!m) return 1;
        g -= below(r, n - 1 - m) < g;
    }
    return 0;
}

static int parse(const char *text, uint64_t *out) {
    char *end;
    errno = 0;
    *out = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && !errno;
}

int main(int argc, char **argv) {
    uint64_t n, m, games, seed, wins = 0;
    if (argc != 6 || (strcmp(argv[1], "vanilla") && strcmp(argv[1], "cop")) ||
        !parse(argv[2], &n) || !parse(argv[3], &m) || !parse(argv[4], &games) ||
        !parse(argv[5], &seed) || m >= n || n > 1u << 30) {
        fputs("usage: mafia_loop vanilla|cop n m games seed   (0 <= m < n <= 2^30)\n", stderr);
        return 2;
    }
    Rng r = seeded(seed);
    uint32_t t = (uint32_t)floor(sqrt((double)m * n) + 0.5);
    clock_t start = clock();
    if (argv[1][0] == 'v')
        for (uint64_t i = 0; i < games; i++) wins += vanilla(&r, n, m);
    else
        for (uint64_t i = 0; i < games; i++) wins += cop(&r, n, m, t);
    printf("%" PRIu64 " %.6f\n", wins, (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
