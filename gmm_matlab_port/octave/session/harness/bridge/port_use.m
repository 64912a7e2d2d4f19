function folder = port_use(name)
%PORT_USE Put a further folder of stand-ins on the path.

folder = fullfile(getenv('GMM_PORT_FOLDER'), name);
builtin('addpath', folder);
end
