/* Clocks and calendars */
#include "probe.h"
#include <sys/time.h>
#include <time.h>

#define MOMENTS EACH(time_t, 0, -1, 951782400, 253402300800, -99999999999, 1L << 55, LONG_MAX)

PROBE(time, "") { SEE(time(NULL)); }
PROBE(clock, "") {
    SEE(clock());
    SEE(clock());
}
PROBE(gettimeofday, "") {
    struct timeval now;
    CALL(gettimeofday(&now, NULL));
    SEE(now.tv_sec);
    SEE(now.tv_usec);
}
PROBE(clock_gettime, "") {
    struct timespec now;
    int which = EACH(int, CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_BOOTTIME,
                     CLOCK_REALTIME_COARSE, 99);
    if (!CALL(clock_gettime(which, &now))) SEE(now.tv_sec), SEE(now.tv_nsec);
}
PROBE(timespec_get, "") {
    struct timespec now;
    if (SEE(timespec_get(&now, EACH(int, TIME_UTC, 0)))) SEE(now.tv_sec);
}
PROBE(nanosleep, "") { CALL(nanosleep(&(struct timespec){0, EACH(long, 1, -1, 1000000000)}, NULL)); }
PROBE(sleep, "") {
    SEE(sleep(0));
    CALL(usleep(1));
}

static void describe(const struct tm *parts) {
    SEE(parts->tm_year);
    SEE(parts->tm_mon);
    SEE(parts->tm_mday);
    SEE(parts->tm_hour);
    SEE(parts->tm_sec);
    SEE(parts->tm_wday);
    SEE(parts->tm_yday);
    SEE(parts->tm_isdst);
    SEE(parts->tm_gmtoff);
    SEE(parts->tm_zone != NULL);
}
PROBE(gmtime, "") {
    time_t moment = MOMENTS;
    struct tm *parts;
    if (WORKS(parts = gmtime(&moment))) describe(parts);
}
PROBE(localtime_r, "") {
    time_t moment = MOMENTS;
    struct tm parts;
    if (WORKS(localtime_r(&moment, &parts))) describe(&parts);
}
PROBE(ctime, "") {
    time_t moment = MOMENTS;
    char *text;
    if (WORKS(text = ctime(&moment))) SEE(strlen(text));
}
PROBE(ctime_r, "") {
    time_t moment = MOMENTS;
    char text[26];
    if (WORKS(ctime_r(&moment, text))) SEE(strlen(text));
}
PROBE(asctime, "") {
    struct tm parts = {.tm_mday = 1, .tm_year = EACH(int, 70, -1899, 9000, INT_MAX)};
    char *text, own[26];
    if (WORKS(text = asctime(&parts))) SEE(strlen(text));
    WORKS(asctime_r(&parts, own));
}
PROBE(mktime, "") {
    struct tm parts = {.tm_mday = 32, .tm_mon = 13, .tm_year = EACH(int, 70, 0, 9000, INT_MAX)};
    if (CALL(mktime(&parts)) != -1) describe(&parts);
}
PROBE(timegm, "") {
    struct tm parts = {.tm_sec = -1, .tm_mday = 1, .tm_year = EACH(int, 70, 124)};
    SEE(timegm(&parts));
    describe(&parts);
}
PROBE(difftime, "") { SEE(difftime(1, 3)); }
PROBE(strftime, "") {
    char text[24];
    time_t moment = 951782400;
    struct tm parts;
    NEED(gmtime_r(&moment, &parts));
    SEE(strftime(
        text, sizeof text,
        EACH(char *, "", "%F %T", "%c", "%A %B", "%s", "%Z%z", "%-d%e", "%10Y", "%G%V%U", "%q", "%x%X", "%r"),
        &parts));
}
