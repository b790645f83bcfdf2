from rfckit.analysis.code.markers import marked_blocks as marked_blocks
