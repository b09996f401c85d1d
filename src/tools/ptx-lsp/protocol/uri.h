/* Between `file:` URIs and paths. The results are to free(). */
#ifndef PTX_LSP_URI_H
#define PTX_LSP_URI_H

/* NULL unless it names a file of this machine. */
char *uri_to_path(const char *uri);

/* `path` starts at the root. */
char *uri_from_path(const char *path);

#endif
