// The build copies the library's bundle beside this file.
import cytoscape from 'cytoscape';
export default cytoscape;
