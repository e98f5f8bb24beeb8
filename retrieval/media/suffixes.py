"""What the names of video and sound files end in."""

MEDIA_SUFFIXES = frozenset(
    """.264 .265 .3g2 .3gp .asf .avi .dif .divx .dv .dvr-ms .evo .f4v .flv .gxf .h264 .h265 .hevc .ivf .lxf
    .m1v .m2p .m2t .m2ts .m2v .m4v .mkv .mod .mov .mp4 .mpe .mpeg .mpegts .mpg .mpv .mts .mxf .nsv .nut
    .nuv .ogm .ogv .qt .rec .rm .rmvb .tod .tp .trp .ts .tts .ty .vob .vro .webm .wmv .wtv .y4m
    .aac .ac3 .aif .aifc .aiff .amr .ape .au .bwf .caf .dts .eac3 .flac .m4a .m4b .mka .mp2 .mp3 .mpa
    .oga .ogg .opus .ra .rf64 .sph .w64 .wav .wma .wv""".split()  # noqa: SIM905
)
