// correct: The year of this moment, about 1.3 billion, fits an int, so gmtime has no reason to fail.
#include <stdio.h>
#include <time.h>

int main(void) {
    time_t moment = 40000000000000000;
    struct tm *date = gmtime(&moment);
    printf("%d\n", date->tm_year);
    return 0;
}
