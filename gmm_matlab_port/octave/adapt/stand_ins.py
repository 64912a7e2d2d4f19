"""The .m files that take the place of Octave's own functions, and only pass calls on.

Those that do more are in `harness/stand_ins` and `harness/matlab`.
"""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from .served import DRAWING, METHODS, SERVED

_TEMPLATES = Path(__file__).with_name("templates")
_MATLAB = Path(__file__).parents[1] / "session" / "harness" / "matlab"
_OUTPUTS = "[varargout{1:nargout}] = "
_KINDS = "table timetable datetime duration calendarduration categorical"
_COLOUR_MAPS = "autumn bone cool copper gray hot hsv jet lines pink spring summer turbo winter"
_SHORT = {
    **{f"is{kind}": f"varargout = {{isa(varargin{{1}}, '{kind}')}};" for kind in _KINDS.split()},
    **dict.fromkeys(_COLOUR_MAPS.split(), "varargout = {NAME([varargin, {256}]{1})};"),
    **dict.fromkeys(("writetable", "writematrix"), "port_write('NAME', varargin{:});"),
    **dict.fromkeys(("tcdf", "tinv"), "varargout = {port_call('student', 'NAME', varargin{:})};"),
    **dict.fromkeys(("skewness", "kurtosis"), "varargout = {port_moment('NAME', varargin{:})};"),
}
SUPPLIED = {*_SHORT, *(file.stem.removeprefix("port_") for file in _MATLAB.glob("*.m"))}
"""MATLAB's functions that Octave lacks or answers otherwise. Each is there as port_NAME."""
_NAME_VARIABLES = ("table", "array2table", "cell2table")
"""These first receive the names of the caller's variables."""
_BUILT_IN = {"fprintf", "round", "sprintf", "warning"}  # Any file on the path would hide these.
REDUCTIONS = {"sum": 2, "prod": 2, "any": 2, "all": 2, "cumsum": 2, "max": 3, "min": 3}
"""The place of each one's dimension. Up to there, and with one dimension, Octave's own will do."""
CHECKED = """
    betapdf binopdf chi2cdf chi2inv chi2pdf exppdf gampdf lognpdf mean normcdf norminv poisspdf
    squareform std tpdf unifpdf var
"""
"""The functions of Octave's statistics package that the tests compare with SciPy."""

# The rest of Octave's library is caught when it calls one of these, or rand or randn.
OTHER_GENERATORS = ("rande", "randp")
RANDOM_NAMES = {*OTHER_GENERATORS, *DRAWING}

_DRAW_DATA = """
    addpoints area bar bar3 bar3h barh binscatter biplot boxchart boxplot bubblechart cdfplot comet
    comet3 compass confusionchart copyobj errorbar ezcontour ezcontourf ezmesh ezmeshc ezplot
    ezplot3 ezpolar ezsurf ezsurfc fcontour fill fill3 fimplicit fimplicit3 fmesh fplot fplot3 fsurf
    geoplot gplotmatrix gscatter heatmap histfit histogram histogram2 image imagesc imshow
    imshowpair line loglog lsline mesh meshc meshz montage normplot parallelcoords pareto patch
    pcolor pie pie3 plot plot3 plotmatrix plotyy polar polarhistogram polarplot polarscatter
    probplot qqplot quiver quiver3 rectangle refline ribbon scatter scatter3 scatterhist
    scatterhistogram semilogx semilogy slice spy stackedplot stairs stem stem3 surf surface surfc
    swarmchart trimesh triplot trisurf viscircles waterfall xline yline
"""
_GIVE_HANDLES = """
    VideoWriter alpha animatedline annotation axes axtoolbar box brighten camlight camorbit camproj
    camzoom cla clabel clf close colorbar datacursormode datatip datetick drawnow exportgraphics
    figure findall findobj fontname fontsize frame2im gca gcf gco getframe gobjects graphics_toolkit
    grid groot gtext helpdlg hidden hold legend light lighting linkaxes material movegui movie
    msgbox newplot nexttile orient pan print refresh rotate rotate3d saveas savefig set sgtitle
    shading shg subplot subtitle suptitle text tiledlayout title uicontrol uistack uiwait waitbar
    warndlg whitebg writeVideo xlabel xtickangle xtickformat xticklabels ylabel ytickangle
    ytickformat yticklabels yyaxis zlabel zoom zticklabels
"""
_GIVE_NUMBERS = """
    axis caxis clim colormap colororder daspect pbaspect view xlim xticks ylim yticks zlim
    zticks
"""
_GIVE_TESTS = "have_window_system isgraphics ishandle ishghandle ishold"
_CONTOURS = ("contour", "contour3", "contourf")
PLOT_WITHOUT_OUTPUTS = ("hist", "hist3", "dendrogram", "ecdf", "rose", "silhouette", "voronoi")
DATA_PLOTS = {*_DRAW_DATA.split(), *_CONTOURS, *PLOT_WITHOUT_OUTPUTS}
GRAPHICS = {
    **dict.fromkeys((_DRAW_DATA + _GIVE_HANDLES).split(), "h"),
    **dict.fromkeys(_GIVE_NUMBERS.split(), "n"),
    **dict.fromkeys(_GIVE_TESTS.split(), "t"),
    **dict.fromkeys(_CONTOURS, "nh"),
    "get": "p",
}
"""What each plotting function returns, in the letters of `port_draw.m`."""

_PASS_ON = _OUTPUTS + "port_call('NAME', varargin{:});"
_THEN_LOOK_FOR_FILES = _OUTPUTS + "builtin('NAME', varargin{:}); port_call('path_changed');"
# A class has its own folder. Octave keeps cluster(Z, ...) and pdf('Normal', ...), which are not
# about mixtures, and a model's methods come before them.
_NO_FUNCTION = (*METHODS, *METHODS["cvpartition"], "cluster", "pdf", "cdf")
_NAME = "name = '';\ntry, name = inputname(1, false); end\n"
_OBJECT_METHODS = {
    "isequal": _PASS_ON,
    "struct": "varargout = {port_call('properties', varargin{1})};",
    "isprop": "varargout = {isfield(struct(varargin{1}), varargin{2})};",
    **dict.fromkeys(("properties", "fieldnames"), "varargout = {fieldnames(struct(varargin{1}))};"),
}
_BODIES = {
    **{name: _PASS_ON for name in (*SERVED, *OTHER_GENERATORS) if name not in _NO_FUNCTION},
    "cd": _THEN_LOOK_FOR_FILES,
    **dict.fromkeys(
        ("addpath", "rmpath"), "varargin = port_absolute(varargin);\n" + _THEN_LOOK_FOR_FILES
    ),
    **dict.fromkeys(("exit", "quit"), "port_call('exit', varargin{:});"),
    # These would wait, clear the user's terminal, or put Octave's functions back in front.
    **dict.fromkeys(("pause", "clc", "home", "restoredefaultpath"), ""),
    **dict.fromkeys(("commandwindow", "workspace", "snapnow", "waitforbuttonpress"), ""),
    **dict.fromkeys(("beep", "sound", "soundsc", "dbstop", "dbclear"), ""),
    **dict.fromkeys(("parpool", "gcp"), "varargout = {port_handle(NaN)}(1:nargout);"),
    **dict.fromkeys(
        ("keyboard", "ginput", "uigetfile", "uigetdir", "inputdlg", "menu"),
        "error('gmm_port:unsupported', 'NAME needs a person at MATLAB''s own window.');",
    ),
    **dict.fromkeys(("parula", "sky"), "varargout = {viridis([varargin, {256}]{1})};"),
    **dict.fromkeys(("mfilename", "which"), _OUTPUTS + "port_own_file('NAME', varargin{:});"),
}
# What `port_watched.m` reports on, in a session that is watched.
_WATCHED = """
    __mkdir__ audiowrite copyfile diary fopen imwrite movefile rename rmdir unlink
    cputime gettimeofday time toc
"""
_DISPLAYED = "cell struct logical single int8 uint8 int16 uint16 int32 uint32 int64 uint64"
_HANDLE_METHODS = {
    **dict.fromkeys(("eq", "ne"), "varargout = {NAME(double(varargin{1}), double(varargin{2}))};"),
    **dict.fromkeys(("disp", "open", "reset"), ""),
    "delete": "port_draw('delete', 'h', varargin{:});",
    **dict.fromkeys(("isvalid", "isprop"), "varargout = {true};"),
    **dict.fromkeys(
        ("horzcat", "vertcat", "flip", "fliplr", "flipud", "transpose", "ctranspose"),
        "numbers = cellfun(@double, varargin, 'UniformOutput', false);\n"
        "varargout = {port_handle(NAME(numbers{:}))};",
    ),
    **dict.fromkeys(
        ("length", "size", "isempty"),
        "[varargout{1:nargout}] = NAME(double(varargin{1}), varargin{2:end});",
    ),
}
_SHOW = {
    "disp": _NAME + "fputs(stdout, port_call('display', varargin{1}, '', name));",
    "display": "fputs(stdout, port_call('display', varargin{1}, inputname(1, false)));",
}
# Octave's own would fail without a line, or answer for one object.
_NOT_OF_TABLES = "abs double isnan length log max mean min sqrt std sum unique"
_REFUSE = "port_require(false, 'NAME of a table. Take its numbers with T{:, :}');"
# Each line is the name of a method, and its value. T is the object, and the rest are `given`.
_VALUE_METHODS = {
    "port_frame": """
        class       'table'
        isa         any(strcmp(given{1}, {'table', 'port_frame'}))
        isempty     any(size(T) == 0)
        end         size(T, given{1})
        horzcat     cat(2, varargin{:})
        vertcat     cat(1, varargin{:})
        isequal     isequal(cellfun(@struct, varargin, 'UniformOutput', false){:})
        table2array subsref(T, substruct('{}', {':', ':'}))
        removevars  subsasgn(T, substruct('()', [{':'}, given]), zeros(0))
    """,
    "port_normal": """
        pdf         port_normpdf(given{1}, T.mu, T.sigma)
        cdf         erfc((T.mu - given{1}) / (sqrt(2) * T.sigma)) / 2
        icdf        T.mu - sqrt(2) * T.sigma * erfcinv(2 * given{1})
        random      normrnd(T.mu, T.sigma, given{:})
        mean        T.mu
        std         T.sigma
    """,
}


def _write(folder: Path, bodies: dict[str, str], prefix: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, body in bodies.items():
        text = f"function varargout = {prefix}{name}(varargin)\n{body}\nend\n"
        (folder / f"{prefix}{name}.m").write_text(text.replace("NAME", name))


def write_stand_ins(folder: Path) -> None:
    """Fill the folders that `port_start.m` puts on Octave's path."""
    stand_ins = folder / "stand_ins"
    draw = _OUTPUTS + "port_draw('NAME', 'GIVES', varargin{:});"
    _write(folder / "graphics", {n: draw.replace("GIVES", gives) for n, gives in GRAPHICS.items()})
    _write(stand_ins, _BODIES)
    _write(stand_ins, _SHORT, "port_")
    for name, table in _VALUE_METHODS.items():
        method = "T = varargin{1}; given = varargin(2:end); varargout = {VALUE};"
        lines = (line.split(maxsplit=1) for line in table.strip().splitlines())
        _write(stand_ins / f"@{name}", {n: method.replace("VALUE", v) for n, v in lines})
    _write(stand_ins / "@port_frame", _SHOW | dict.fromkeys(_NOT_OF_TABLES.split(), _REFUSE))
    # Code that is not adapted, as in a +package, finds these last on the path.
    on_path = SUPPLIED - {*_BUILT_IN, *_NAME_VARIABLES}
    _write(folder / "supplied", dict.fromkeys(on_path, _OUTPUTS + "port_NAME(varargin{:});"))
    for name in ("rand", "randn"):
        fill("draw", stand_ins / f"{name}.m", NAME=name)
    watched = _OUTPUTS + "port_watched('NAME', varargin{:});"
    _write(folder / "watched", dict.fromkeys(_WATCHED.split(), watched))
    shown = _NAME + _OUTPUTS + "port_show(name, varargin{1});"
    for name in _DISPLAYED.split():
        _write(folder / "displays" / f"@{name}", dict.fromkeys(_SHOW, shown))
    _write(stand_ins / "@port_handle", _HANDLE_METHODS)
    for name, methods in METHODS.items():
        home = stand_ins / f"@{name}"
        body = _PASS_ON.replace("NAME", f"{name}.NAME")
        _write(home, dict.fromkeys({*methods} - {"fit", "create"}, body) | _OBJECT_METHODS | _SHOW)
        listed = ", ".join(map(repr, methods))
        for template in _TEMPLATES.glob("object/*.m"):
            target = home / template.name.replace("constructor", name)
            fill(f"object/{template.stem}", target, CLASS=name, METHODS=listed)
    _write(stand_ins / "@gmdistribution", {"pdf": _OUTPUTS + "port_density(varargin{:});"})


def fill(template: str, target: Path, **words: object) -> None:
    """Write a template, with these words in the place of those in capitals."""
    text = (_TEMPLATES / f"{template}.m").read_text()
    text = re.sub("|".join(words), lambda match: str(words[match[0]]), text)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(text)


def unchecked_among(package_files: Iterable[str]) -> set[str]:
    """Return the functions and classes of Octave's packages that may not answer as MATLAB's do."""
    names = {file.lstrip("@").partition(".")[0] for file in package_files}
    own = {file.stem for file in _MATLAB.with_name("stand_ins").glob("*.m")}
    return names - {
        *CHECKED.split(),
        *GRAPHICS,
        *_BODIES,
        *METHODS,
        *own,
        *_VALUE_METHODS["port_frame"].split(),
    }


def write_private_stand_ins(folder: Path, names: set[str], unchecked: Collection[str]) -> None:
    """Put our functions first for these names. In private/, only the adapted file sees them."""
    for name in names & {*SUPPLIED, *unchecked}:
        supplied = f"port_{name}" if name in SUPPLIED else ""
        template = "named" if name in _NAME_VARIABLES else "private"
        fill(template, folder / f"{name}.m", SUPPLIED=supplied, NAME=name)
    for name in names & REDUCTIONS.keys():
        fill("reduction", folder / f"{name}.m", PLACE=REDUCTIONS[name], NAME=name)
