/* time.h and waiting, in the time zone UTC */
#include <errno.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "rave.h"

int snprintf(char *, size_t, const char *, ...), sprintf(char *, const char *, ...);

enum { SECOND = 1000000000, DAY = 86400, ERA = 146097 /* the days of 400 years */, MARCH_OF_YEAR_0 = -719468 };

static const char weekdays[7][10] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                     "Thursday", "Friday", "Saturday"};
static const char months[12][10] = {"January",   "February", "March",    "April",
                                    "May",       "June",     "July",     "August",
                                    "September", "October",  "November", "December"};

time_t time(time_t *result) {
    time_t now = __rave_tick(RAVE_WALL, SECOND, NULL);
    if (result) *result = now;
    return now;
}

clock_t clock(void) {
    long microseconds, seconds = __rave_tick(RAVE_PROCESSOR, 1000, &microseconds);
    return seconds * CLOCKS_PER_SEC + microseconds;
}

double difftime(time_t end, time_t start) { return (__int128)end - start; }
void tzset(void) {}

int clock_gettime(clockid_t id, struct timespec *now) {
    static int first[] = {[RAVE_WALL] = CLOCK_REALTIME, [RAVE_UPTIME] = -1, [RAVE_PROCESSOR] = -1};
    if (id > CLOCK_TAI || id == 10) return __rave_refuse(EINVAL);
    int is_wall = id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE || id == CLOCK_REALTIME_ALARM || id == CLOCK_TAI;
    int is_processor = id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID || id < 0;
    int clock = is_wall ? RAVE_WALL : is_processor ? RAVE_PROCESSOR : RAVE_UPTIME;
    if (first[clock] == -1) first[clock] = id;
    if (id != first[clock] || id < 0 || id > CLOCK_MONOTONIC_RAW) __rave_leave_out("how two clocks of one kind differ");
    now->tv_sec = __rave_tick(clock, 1, &now->tv_nsec);
    return 0;
}

int timespec_get(struct timespec *now, int base) { return base == TIME_UTC ? clock_gettime(CLOCK_REALTIME, now) + base : 0; }

int gettimeofday(struct timeval *now, void *zone) {
    if (zone) __rave_guess_bytes(zone, sizeof(struct timezone));
    if (now) now->tv_sec = __rave_tick(RAVE_WALL, 1000, &now->tv_usec);
    return 0;
}

int nanosleep(const struct timespec *wait, struct timespec *left) {
    if (wait->tv_sec < 0 || wait->tv_nsec < 0 || wait->tv_nsec >= SECOND) return __rave_refuse(EINVAL);
    __rave_wait(wait->tv_sec);
    if (left) __rave_leave_out("what nanosleep stores when the process is stopped and continued");
    if (!__rave_is_interrupted()) return __rave_pass_time(wait->tv_sec, wait->tv_nsec), 0;
    if (left) *left = (struct timespec){0, wait->tv_sec ? SECOND - 1 : wait->tv_nsec};
    return -1;
}

unsigned sleep(unsigned seconds) { return nanosleep(&(struct timespec){seconds}, NULL) ? seconds - (seconds > 0) : 0; }

int usleep(unsigned microseconds) {
    __rave_wait(microseconds);
    return __rave_is_interrupted() ? -1 : (__rave_pass_time(0, 1000l * microseconds), 0);
}

static long floor_of(long a, long b) { return a / b - (a % b < 0); }

/* Years start in March here, so that the leap day comes last. */
static long days_until(long year, long month) {
    year += floor_of(month - 2, 12);
    month -= 2 + 12 * floor_of(month - 2, 12);
    long leap_days = floor_of(year, 4) - floor_of(year, 100) + floor_of(year, 400);
    return MARCH_OF_YEAR_0 + 365 * year + leap_days + (153 * month + 2) / 5;
}

struct tm *gmtime_r(const time_t *moment, struct tm *date) {
    /* Beyond these, the year does not fit an int. */
    if (*moment > 67768036191676799 || *moment < -67768040609740800) return __rave_refuse(EOVERFLOW), NULL;
    long days = floor_of(*moment, DAY), seconds = *moment - days * DAY;
    long era = floor_of(days - MARCH_OF_YEAR_0, ERA), day = days - MARCH_OF_YEAR_0 - era * ERA;
    long year = (day - day / 1460 + day / 36524 - day / (ERA - 1)) / 365;
    day -= 365 * year + year / 4 - year / 100;
    long month = (5 * day + 2) / 153;
    year += 400 * era + (month >= 10);
    /* Each remainder changes nothing, but tells the engine the field's range. */
    *date = (struct tm){
        .tm_sec = (unsigned)seconds % 60,
        .tm_min = (unsigned)seconds / 60 % 60,
        .tm_hour = (unsigned)seconds / 3600 % 24,
        .tm_mday = (unsigned)(day - (153 * month + 2) / 5) % 31 + 1,
        .tm_mon = (unsigned)(month + 2) % 12,
        .tm_year = year - 1900,
        .tm_wday = (unsigned long)(days + 4 + 7 * (1l << 41)) % 7,
        .tm_yday = (unsigned)(days - days_until(year, 0)) % 366,
        .tm_zone = "GMT",
    };
    return date;
}

static struct tm shared;
struct tm *gmtime(const time_t *moment) { return gmtime_r(moment, &shared); }

struct tm *localtime_r(const time_t *moment, struct tm *date) {
    if (!gmtime_r(moment, date)) return NULL;
    __rave_clobber_errno(); /* it looks for the file of the time zone */
    return date->tm_zone = "UTC", date;
}

struct tm *localtime(const time_t *moment) { return localtime_r(moment, &shared); }

static time_t moment_of(const struct tm *date) {
    long days = days_until(date->tm_year + 1900l, date->tm_mon) + date->tm_mday - 1;
    return days * DAY + date->tm_hour * 3600l + date->tm_min * 60l + date->tm_sec;
}

time_t timegm(struct tm *date) {
    time_t moment = moment_of(date);
    return gmtime_r(&moment, date) ? moment : -1;
}

/* Where there is no summer time, glibc takes one of an hour if it is asked to. */
time_t mktime(struct tm *date) {
    time_t moment = moment_of(date) - 3600 * (date->tm_isdst > 0);
    return localtime_r(&moment, date) ? moment : -1;
}

/* Letter by letter, which needs no branch on the index. */
static char *abbreviate(char *to, const char (*names)[10], unsigned index, unsigned count, const char *unknown) {
    if (index >= count) return strcpy(to, unknown);
    for (int at = 0; at < 3; at++) to[at] = names[index][at];
    to[3] = 0;
    return to;
}

static const char *composite(char letter) {
    switch (letter) {
    case 'c': return "%a %b %e %H:%M:%S %Y";
    case 'D': case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 'T': case 'X': return "%H:%M:%S";
    default: return NULL;
    }
}

static void write_offset(char *to, const struct tm *date) {
    *to = 0;
    if (date->tm_isdst < 0) return;
    long minutes = date->tm_gmtoff / 60 * (date->tm_gmtoff < 0 ? -1 : 1);
    sprintf(to, "%c%02ld%02ld", date->tm_gmtoff < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

static void write_zone(char *to, const struct tm *date) {
    int is_known = date->tm_zone && *date->tm_zone && strlen(date->tm_zone) < 9;
    if (!is_known) __rave_approximate("the name of a time zone");
    strcpy(to, is_known ? date->tm_zone : "UTC");
}

/* glibc has ways of its own with a field that is out of its range. */
static int ranged(int field, unsigned count) {
    if (field >= count) __rave_approximate("how strftime writes a field that is out of range");
    return field;
}

static void convert(char *to, char letter, const struct tm *date) {
    switch (letter) {
    case 'a': abbreviate(to, weekdays, date->tm_wday, 7, "?"); break;
    case 'b': case 'h': abbreviate(to, months, date->tm_mon, 12, "?"); break;
    case 'A': strcpy(to, date->tm_wday < 7u ? weekdays[date->tm_wday] : "?"); break;
    case 'B': strcpy(to, date->tm_mon < 12u ? months[date->tm_mon] : "?"); break;
    case 'd': sprintf(to, "%02d", ranged(date->tm_mday, 32)); break;
    case 'e': sprintf(to, "%2d", ranged(date->tm_mday, 32)); break;
    case 'H': sprintf(to, "%02d", ranged(date->tm_hour, 24)); break;
    case 'I': sprintf(to, "%02d", (ranged(date->tm_hour, 24) + 11) % 12 + 1); break;
    case 'j': sprintf(to, "%03d", ranged(date->tm_yday, 366) + 1); break;
    case 'm': sprintf(to, "%02d", ranged(date->tm_mon, 12) + 1); break;
    case 'M': sprintf(to, "%02d", ranged(date->tm_min, 60)); break;
    case 'S': sprintf(to, "%02d", ranged(date->tm_sec, 61)); break;
    case 'u': sprintf(to, "%d", (ranged(date->tm_wday, 7) + 6) % 7 + 1); break;
    case 'w': sprintf(to, "%d", ranged(date->tm_wday, 7)); break;
    case 'y': sprintf(to, "%02d", (date->tm_year % 100 + 100) % 100); break;
    case 'Y': sprintf(to, "%d", date->tm_year + 1900); break;
    case 'p': sprintf(to, "%cM", date->tm_hour > 11 ? 'P' : 'A'); break;
    case 'z': write_offset(to, date); break;
    case 'Z': write_zone(to, date); break;
    case 'n': strcpy(to, "\n"); break;
    case 't': strcpy(to, "\t"); break;
    case '%': strcpy(to, "%"); break;
    default: __rave_approximate("a rare conversion of strftime"), strcpy(to, "00");
    }
}

size_t strftime(char *to, size_t size, const char *format, const struct tm *date) {
    size_t used = 0;
    for (char piece[80]; *format; format++) {
        if (*format != '%' || !format[1]) piece[0] = *format, piece[1] = 0;
        else if (composite(*++format)) strftime(piece, sizeof piece, composite(*format), date);
        else convert(piece, *format, date);
        size_t length = strlen(piece);
        if (used + length >= size) return size ? __rave_guess_bytes(to, size), 0 : 0;
        memcpy(to + used, piece, length);
        used += length;
    }
    if (size) to[used] = 0;
    __rave_check_size(to, size);
    return used;
}

/* The buffer is taken to hold `size` bytes. */
static char *write_date(const struct tm *date, char *to, size_t size) {
    char day[4], month[4];
    if (!date) return __rave_refuse(EINVAL), NULL;
    if (date->tm_year > 0x7FFFFFFF - 1900) return __rave_refuse(EOVERFLOW), NULL;
    char text[114];
    size_t length = sprintf(text, "%s %s%3d %.2d:%.2d:%.2d %d\n", abbreviate(day, weekdays, date->tm_wday, 7, "???"),
                            abbreviate(month, months, date->tm_mon, 12, "???"), date->tm_mday, date->tm_hour,
                            date->tm_min, date->tm_sec, date->tm_year + 1900);
    if (length < size) return strcpy(to, text);
    memcpy(to, text, size - 1), to[size - 1] = 0;
    return __rave_refuse(EOVERFLOW), NULL;
}

char *asctime_r(const struct tm *date, char *to) { return write_date(date, to, 26); }

char *asctime(const struct tm *date) {
    static char text[114];
    return write_date(date, text, sizeof text);
}

char *ctime(const time_t *moment) { return asctime(localtime(moment)); }

char *ctime_r(const time_t *moment, char *to) {
    struct tm date;
    return asctime_r(localtime_r(moment, &date), to);
}
