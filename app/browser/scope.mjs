// Browsers partition storage by origin. These names partition it further, by the site's path.

export const UNSCOPED = "dendrogram-cutter"

export const SITE_PATH = location.pathname.replace(/(\/index\.html?|\/?)$/, "/")

/** The name of this site's database and channel, and the prefix of its keys. */
export const SCOPE = `${UNSCOPED} ${SITE_PATH}`
