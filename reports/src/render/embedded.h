/* The style sheets and scripts under reports/src, which the build turns into strings that are
 * named after their paths. */
#ifndef REPORTS_RENDER_EMBEDDED_H
#define REPORTS_RENDER_EMBEDDED_H

extern const char rp_profile_data_js[];
extern const char rp_profile_flame_js[];
extern const char rp_profile_frames_js[];
extern const char rp_profile_page_css[];
extern const char rp_profile_sites_js[];
extern const char rp_render_chart_canvas_css[];
extern const char rp_render_page_css[];
extern const char rp_render_page_js[];

#endif
