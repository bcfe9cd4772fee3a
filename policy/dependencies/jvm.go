package dependencies

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// element is any XML element.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

func (e element) child(name string) string {
	if at := slices.IndexFunc(e.Children, func(child element) bool { return child.XMLName.Local == name }); at >= 0 {
		return strings.TrimSpace(e.Children[at].Text)
	}
	return ""
}

func (c *contents) readPom(text string) error {
	var project element
	// The text is already decoded, whatever its declaration says.
	if _, body, declared := strings.Cut(text, "?>"); declared && strings.HasPrefix(text, "<?xml") {
		text = body
	}
	if err := xml.Unmarshal([]byte(text), &project); err != nil {
		return err
	}
	// A module with no version and no group of its own has its parent's.
	c.addPomElement(project, project.child("version") == "" && project.child("groupId") == "")
	return nil
}

// addPomElement reads an element's children.
func (c *contents) addPomElement(parent element, inheritsVersion bool) {
	section, group, artifact := parent.XMLName.Local, parent.child("groupId"), parent.child("artifactId")
	for _, child := range parent.Children {
		name, text := child.XMLName.Local, strings.TrimSpace(child.Text)
		c.keep(name, fmt.Sprint(child.Attributes))
		switch {
		case name == "version" && (section == "project" || section == "parent" && inheritsVersion), section == "properties" && name == "revision":
			c.addOwnVersion(section, text)
		case name == "version" && artifact != "":
			c.declare(section, strings.TrimPrefix(group+":"+artifact, ":"), text)
		case section == "properties" && strings.Contains(strings.ToLower(name), "version"):
			c.declare(section, name, text)
		default:
			c.keep(text)
		}
		c.addPomElement(child, inheritsVersion)
	}
	c.keep("/" + section)
}

// takeVersionCatalogue reads Gradle's libs.versions.toml.
func (c *contents) takeVersionCatalogue(document table) {
	c.takeDependencies(document, "versions")
	for _, section := range []string{"libraries", "plugins"} {
		entries := tableAt(document, section)
		for alias, value := range entries {
			// The short form is group:name:version.
			if short, isText := value.(string); isText && strings.Contains(short, ":") {
				colon := strings.LastIndexByte(short, ':')
				entries[alias] = table{"module": short[:colon], "version": short[colon+1:]}
			}
		}
		c.takeDependencies(document, section)
	}
}
