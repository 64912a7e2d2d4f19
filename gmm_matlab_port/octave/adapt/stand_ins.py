"""The .m files that take the place of Octave's own functions. They only pass calls on."""

from pathlib import Path

from .served import METHODS, SERVED

_TEMPLATES = Path(__file__).with_name("templates")

# The rest of Octave's library is caught when it calls one of these, or rand or randn. Its
# cvpartition draws nothing, where MATLAB's shuffles.
OTHER_GENERATORS = ("randg", "rande", "randp", "cvpartition")
RANDOM_NAMES = {*OTHER_GENERATORS, *(name for name, served in SERVED.items() if served.draws)}

_GIVE_HANDLES = """
    addpoints alpha animatedline annotation area axes axtoolbar bar bar3 barh biplot box boxchart
    boxplot brighten bubblechart camlight cdfplot cla clabel clf close colorbar confusionchart
    copyobj datacursormode datetick drawnow errorbar exportgraphics ezcontour ezcontourf ezmesh
    ezmeshc ezplot ezplot3 ezsurf ezsurfc fcontour figure fill fill3 fimplicit findall findobj
    fmesh fontname fontsize fplot fplot3 fsurf gca gcf gco gplotmatrix grid groot gscatter heatmap
    hidden histfit histogram histogram2 hold image imagesc imshow imshowpair legend light lighting
    line linkaxes loglog lsline material mesh meshc montage movegui newplot nexttile normplot
    parallelcoords patch pcolor pie plot plot3 plotmatrix plotyy polar polarplot print qqplot quiver
    quiver3 rectangle refline rotate3d saveas savefig scatter scatter3 scatterhist semilogx semilogy
    set sgtitle shading shg slice stairs stem stem3 subplot subtitle suptitle surf surface surfc
    swarmchart text tiledlayout title trimesh trisurf uicontrol uistack waitbar waterfall
    xlabel xline xtickangle xtickformat xticklabels ylabel yline ytickangle ytickformat yticklabels
    yyaxis zlabel zoom gobjects graphics_toolkit frame2im VideoWriter writeVideo
"""
_GIVE_NUMBERS = """
    axis caxis clim colormap colororder daspect getframe pbaspect view xlim xticks ylim yticks zlim
    zticks
"""
_GIVE_TESTS = "have_window_system isgraphics ishandle ishghandle ishold"
GRAPHICS = {
    **dict.fromkeys(_GIVE_HANDLES.split(), "h"),
    **dict.fromkeys(_GIVE_NUMBERS.split(), "n"),
    **dict.fromkeys(_GIVE_TESTS.split(), "t"),
    **dict.fromkeys(("contour", "contour3", "contourf"), "nh"),
    "get": "p",
}
"""What each plotting function returns, in the letters of `harness/port_draw.m`."""

_OUTPUTS = "[varargout{1:nargout}] = "
_PASS_ON = _OUTPUTS + "port_call('NAME', varargin{:});"
_THEN_LOOK_FOR_FILES = _OUTPUTS + "builtin('NAME', varargin{:}); port_call('path_changed');"
# A class has its own folder. Octave keeps cluster(Z, ...) and pdf('Normal', ...), which are not
# about mixtures, and a model's methods come before them.
_NO_FUNCTION = (*METHODS, "cluster", "pdf", "cdf", "random")
_NAME = "name = '';\ntry, name = inputname(1, false); end\n"
_OBJECT_METHODS = {
    "disp": _NAME + "fputs(stdout, port_call('display', varargin{1}, '', name));",
    "isequal": _PASS_ON,
    "struct": "varargout = {port_call('properties', varargin{1})};",
    "isprop": "varargout = {isfield(struct(varargin{1}), varargin{2})};",
    **dict.fromkeys(("properties", "fieldnames"), "varargout = {fieldnames(struct(varargin{1}))};"),
}
_BODIES = {
    **{name: _PASS_ON for name in (*SERVED, *OTHER_GENERATORS) if name not in _NO_FUNCTION},
    "silhouette": """if nargout > 0
    varargout = {port_call('NAME', varargin{:}), port_handle(NaN)};
end""",
    **dict.fromkeys(("rmpath", "cd"), _THEN_LOOK_FOR_FILES),
    "addpath": "varargin = port_absolute(varargin);\n" + _THEN_LOOK_FOR_FILES,
    **dict.fromkeys(("exit", "quit"), "port_call('exit', varargin{:});"),
    # These would wait, clear the user's terminal, or put Octave's functions back in front.
    **dict.fromkeys(("pause", "clc", "home", "pkg", "restoredefaultpath"), ""),
    **dict.fromkeys(("commandwindow", "workspace", "snapnow", "waitforbuttonpress"), ""),
    **dict.fromkeys(("parpool", "gcp"), "varargout = {port_handle(NaN)}(1:nargout);"),
    **dict.fromkeys(
        ("keyboard", "ginput", "uigetfile", "uigetdir", "inputdlg", "menu"),
        "port_call('refuse', 'NAME needs a person at MATLAB''s own window.');",
    ),
    **dict.fromkeys(("parula", "sky"), "varargout = {viridis([varargin, {256}]{1})};"),
    **dict.fromkeys(("mfilename", "which"), _OUTPUTS + "port_own_file('NAME', varargin{:});"),
    "readmatrix": "varargin(1) = port_absolute(varargin(1));\n" + _PASS_ON,
    "writematrix": """assert(nargin == 2 && ~isempty(regexp(varargin{2}, '[.](csv|txt|dat)$')), ...
    'gmm_port:unsupported', 'writematrix can write plain text only, without options.');
dlmwrite(varargin{2}, varargin{1}, 'precision', 15);""",
    "save": """variables = struct();
for name = evalin('caller', 'who()')(:)'
    variables.(name{1}) = evalin('caller', name{1});
end
port_save(variables, varargin{:});""",
    "load": """[variables, is_text] = port_load(varargin{:});
if nargout > 0
    varargout = [repmat(struct2cell(variables), is_text), {variables}](1);
    return
end
for [value, name] = variables
    assignin('caller', name, value);
end""",
    "run": """[copy, folder] = port_call('copy_of', make_absolute_filename(varargin{1}));
before = cd(folder);
back = onCleanup(@() cd(before));
evalin('caller', sprintf('source(''%s'');', strrep(copy, '''', '''''')));""",
    "input": """fputs(stdout, do_string_escapes(varargin{1}));
varargout = {port_call('input')};
if nargin == 1
    varargout = {evalin('caller', ['[', varargout{1}, '];'])};
end""",
}
# What `harness/port_watched.m` reports on, in a session that is watched.
_WATCHED = """
    __mkdir__ audiowrite copyfile diary fopen imwrite movefile rename rmdir unlink
    cputime gettimeofday time toc
"""
_DISPLAYED = "cell struct logical single int8 uint8 int16 uint16 int32 uint32 int64 uint64"
_HANDLE_METHODS = {
    **dict.fromkeys(("eq", "ne"), "varargout = {NAME(double(varargin{1}), double(varargin{2}))};"),
    **dict.fromkeys(("delete", "disp", "open", "reset"), ""),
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


def _write(folder: Path, bodies: dict[str, str], prefix: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, body in bodies.items():
        text = f"function varargout = {name}(varargin)\n{body}\nend\n"
        (folder / f"{name}.m").write_text(text.replace("NAME", prefix + name))


def write_stand_ins(folder: Path) -> None:
    """Fill the folders that `harness/port_start.m` puts first on Octave's path."""
    draws = {
        n: f"{_OUTPUTS}port_draw('NAME', '{gives}', varargin{{:}});"
        for n, gives in GRAPHICS.items()
    }
    _write(folder / "graphics", draws)
    _write(folder / "stand_ins", _BODIES)
    watched = _OUTPUTS + "port_watched('NAME', varargin{:});"
    _write(folder / "watched", dict.fromkeys(_WATCHED.split(), watched))
    shown = _NAME + _OUTPUTS + "port_show(name, varargin{1});"
    for name in _DISPLAYED.split():
        _write(folder / "displays" / f"@{name}", dict.fromkeys(("disp", "display"), shown))
    _write(folder / "stand_ins" / "@cvpartition", {"cvpartition": _PASS_ON})  # It is a class.
    _write(folder / "stand_ins" / "@port_handle", _HANDLE_METHODS)
    for name, methods in METHODS.items():
        home = folder / "stand_ins" / f"@{name}"
        _write(
            home,
            {method: _PASS_ON for method in methods if method not in ("fit", "create")},
            f"{name}.",
        )
        _write(home, _OBJECT_METHODS)
        listed = ", ".join(f"'{method}'" for method in methods)
        for template in (_TEMPLATES / "object").glob("*.m"):
            text = template.read_text().replace("CLASS", name).replace("METHODS", listed)
            (home / template.name.replace("constructor", name)).write_text(text)
