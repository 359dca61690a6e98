#include "render/growth.h"

#include <reports/number.h>

void rp_say_what_growth_means(rp_sentence *words, size_t count, size_t freed_count) {
    rp_say(words, " So does a world or a cache that is still filling up, and a longer recording "
                  "tells them apart.");
    if (freed_count == count) {
        rp_say(words, " The game frees all of it as it ends, so no pointer was lost.");
    } else if (freed_count > 0) {
        rp_say(words, " The game frees the blocks of %s of these sites as it ends.",
               rp_count((double)freed_count).text);
    }
}
